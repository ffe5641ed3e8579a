package dev.podbroker.identity;

import java.util.HexFormat;
import java.util.List;

/**
 * Signatures for one process of the broker to show another. There is one under each signing key, so two processes agree
 * for as long as they share any key, whichever of them sees a rotation first.
 */
public final class Signatures {
    private final KeySource keys;
    private final String purpose;

    /** What is signed for one purpose is worthless for another, and as a {@link Passes pass}, whose text begins with a digit. */
    public Signatures(KeySource keys, String purpose) {
        this.keys = keys;
        this.purpose = "for " + purpose + "\n";
    }

    public String sign(String text) {
        return String.join(",", each(text));
    }

    public boolean verify(String text, String signed) {
        List<String> given = List.of(signed.split(",", -1));
        return each(text).stream().anyMatch(ours -> given.stream().anyMatch(theirs -> Secrets.match(ours, theirs)));
    }

    private List<String> each(String text) {
        return keys.keys().signing().stream()
                .map(key -> HexFormat.of().formatHex(key.of(purpose + text)))
                .toList();
    }
}
