package dev.podbroker.identity;

import dev.podbroker.store.Digests;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A person, known by their address. Two users are the same when their addresses are; ids may collide. */
public final class User {
    private static final int LONGEST_ADDRESS = 254;

    private final String address;
    private final String hash;

    private User(String address) {
        this.address = address;
        this.hash = Digests.sha1(address);
    }

    /** Empty if the text is blank, too long or holds control characters. */
    public static Optional<User> parse(String text) {
        char[] address = text.trim().toCharArray();
        for (int i = 0; i < address.length; i++) {
            if (Character.isISOControl(address[i])) {
                return Optional.empty();
            }
            // ASCII only: Unicode's rules would fold different mailboxes into one.
            if (address[i] >= 'A' && address[i] <= 'Z') {
                address[i] = Character.toLowerCase(address[i]);
            }
        }
        return address.length == 0 || address.length > LONGEST_ADDRESS
                ? Optional.empty()
                : Optional.of(new User(new String(address)));
    }

    public static User of(String address) {
        return parse(address).orElseThrow(() -> new IllegalArgumentException("'" + address + "' is no user's address"));
    }

    public String address() {
        return address;
    }

    /** Frozen: it names the namespace that holds the user's homes. */
    public String id() {
        return hash.substring(0, 10);
    }

    /** The name of the user's BrokerUser. */
    String recordName() {
        return "user-" + hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof User user && address.equals(user.address);
    }

    @Override
    public int hashCode() {
        return address.hashCode();
    }

    @Override
    public String toString() {
        return address;
    }
}
