package dev.podbroker.identity;

import dev.podbroker.store.Digests;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A person, known by their address. Two users are the same when their addresses are; ids may collide. */
public final class User {
    private static final int LONGEST_ADDRESS = 254;

    private final String address;
    private final String hash;
    private final String id;
    private final Set<User> formerly;

    private User(String address, String hash, @Nullable String id, Set<User> formerly) {
        this.address = address;
        this.hash = hash;
        this.id = id == null ? hash.substring(0, 10) : id;
        this.formerly = formerly;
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
        if (address.length == 0 || address.length > LONGEST_ADDRESS) {
            return Optional.empty();
        }
        String folded = new String(address);
        return Optional.of(new User(folded, Digests.sha1(folded), null, Set.of()));
    }

    public static User of(String address) {
        return parse(address).orElseThrow(() -> new IllegalArgumentException("'" + address + "' is no user's address"));
    }

    public String address() {
        return address;
    }

    /** Frozen: it names the namespace that holds the user's homes. {@link UserRecords#resolve} applies a pinned one. */
    public String id() {
        return id;
    }

    /** Whether what is marked as the other's is this user's: by being them, or by having had their address. */
    public boolean succeeds(User other) {
        return equals(other) || formerly.contains(other);
    }

    /** Whether the two have the same id and the same past. */
    public boolean isPinnedAs(User other) {
        return id.equals(other.id) && formerly.equals(other.formerly);
    }

    User pinned(@Nullable String pinnedId, Set<User> formerAddresses) {
        return new User(address, hash, pinnedId, formerAddresses);
    }

    /** The name of the user's BrokerUser. */
    public String recordName() {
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
