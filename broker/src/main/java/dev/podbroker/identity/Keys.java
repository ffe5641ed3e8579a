package dev.podbroker.identity;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * The broker's keys. Pod secrets have a key of their own, so that changing the signing keys leaves them valid.
 *
 * @param signing the first signs, and all verify
 */
public record Keys(List<Hmac> signing, Hmac instance) {
    private static final String SIGNING = "signing-keys";
    private static final String INSTANCE = "instance-key";
    private static final int SHORTEST_KEY = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    /** New keys, as the entries to store. */
    public static Map<String, String> generate() {
        return Map.of(SIGNING, randomHex(32), INSTANCE, randomHex(32));
    }

    /**
     * Reads the stored entries.
     *
     * @throws IllegalArgumentException if one is missing or too short to be safe
     */
    public static Keys parse(Map<String, String> entries) {
        return new Keys(keysIn(entries, SIGNING), keysIn(entries, INSTANCE).get(0));
    }

    public static String randomHex(int bytes) {
        byte[] random = new byte[bytes];
        RANDOM.nextBytes(random);
        return HexFormat.of().formatHex(random);
    }

    /** The {@code BROKER_SECRET} of the instance that carries this nonce. */
    public String instanceSecret(String sessionId, String nonce) {
        return HexFormat.of().formatHex(instance.of(sessionId + "\n" + nonce));
    }

    private static List<Hmac> keysIn(Map<String, String> entries, String name) {
        List<String> lines = entries.getOrDefault(name, "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
        if (lines.isEmpty() || lines.stream().anyMatch(line -> line.length() < SHORTEST_KEY)) {
            throw new IllegalArgumentException(
                    name + " must hold keys of at least " + SHORTEST_KEY + " characters, one a line");
        }
        return lines.stream().map(Hmac::new).toList();
    }
}
