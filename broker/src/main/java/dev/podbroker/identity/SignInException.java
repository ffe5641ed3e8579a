package dev.podbroker.identity;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A request's credentials do not let it in. The message is for its sender, and holds no secret. */
public final class SignInException extends RuntimeException {
    public static final String SIGNED_OUT = "SignedOut";

    private final int status;
    private final String reason;
    private final transient @Nullable User user;

    /** Takes the user only if the request has proved who they are. */
    public SignInException(int status, String reason, String message, @Nullable User user) {
        super(message, null, false, false);
        this.status = status;
        this.reason = reason;
        this.user = user;
    }

    public SignInException(int status, String reason, String message) {
        this(status, reason, message, null);
    }

    public int status() {
        return status;
    }

    public String reason() {
        return reason;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    public @Nullable User user() {
        return user;
    }
}
