package dev.podbroker.channel;

import dev.podbroker.identity.KeySource;
import dev.podbroker.identity.Keys;
import dev.podbroker.identity.Signatures;
import dev.podbroker.store.Digests;
import java.time.Instant;
import java.util.Optional;

/**
 * What a call's signature covers. The body is there as a digest, so that a stranger is turned away before it is read.
 *
 * @param time in seconds since the epoch
 * @param nonce never used again
 */
record Envelope(String operation, long time, String nonce, String digest) {
    static final String PATH = "/calls/";
    static final String HEADER = "X-Broker-Call";
    static final String SIGNATURE = "X-Broker-Signature";

    static Signatures signatures(KeySource keys) {
        return new Signatures(keys, "channel");
    }

    static Envelope around(String operation, String body, Instant now) {
        return new Envelope(operation, now.getEpochSecond(), Keys.randomHex(16), Digests.sha256(body));
    }

    static Optional<Envelope> read(String path, String header) {
        String[] parts = header.split(" ", -1);
        return path.startsWith(PATH) && parts.length == 3 && parts[0].matches("[0-9]{1,12}")
                ? Optional.of(new Envelope(path.substring(PATH.length()), Long.parseLong(parts[0]), parts[1], parts[2]))
                : Optional.empty();
    }

    String header() {
        return time + " " + nonce + " " + digest;
    }

    String asCall() {
        return "call " + operation + " " + header();
    }

    /** With the nonce, so that no answer passes for that of another call. */
    String asAnswer(String body) {
        return "answer " + nonce + " " + Digests.sha256(body);
    }
}
