package dev.podbroker.catalog;

/** Carries a refusal to whoever answers the user. */
public final class RefusedException extends RuntimeException {
    private final transient Refusal refusal;

    public RefusedException(Refusal refusal) {
        super(refusal.cause().message(), null, false, false);
        this.refusal = refusal;
    }

    public static RefusedException conflict(String reason, String message) {
        return new RefusedException(new Refusal(Refusal.Kind.CONFLICT, reason, message));
    }

    public Refusal refusal() {
        return refusal;
    }
}
