package dev.podbroker.selkies.template;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.zip.Adler32;

/** Sprig's encodings and checksums. */
final class EncodingFunctions {
    private static final String LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final Alphabet BASE64 =
            new Alphabet(LETTERS + LETTERS.toLowerCase(Locale.ROOT) + "0123456789+/", 6, 4);
    private static final Alphabet BASE32 = new Alphabet(LETTERS + "234567", 5, 8);

    private EncodingFunctions() {}

    static void addTo(Functions functions) {
        functions.add("b64enc", 1, args -> BASE64.encode(args.string(0)));
        functions.add("b64dec", 1, args -> BASE64.decode(args.string(0)));
        functions.add("b32enc", 1, args -> BASE32.encode(args.string(0)));
        functions.add("b32dec", 1, args -> BASE32.decode(args.string(0)));
        functions.add("sha1sum", 1, args -> digest("SHA-1", args.string(0)));
        functions.add("sha256sum", 1, args -> digest("SHA-256", args.string(0)));
        functions.add("adler32sum", 1, args -> adler(args.string(0)));
        functions.add("toJson", 1, args -> new JsonWriter(false, args.budget()).write(args.any(0)));
        functions.add("toPrettyJson", 1, args -> new JsonWriter(true, args.budget()).write(args.any(0)));
    }

    private static String digest(String algorithm, String bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(Bytes.raw(bytes)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has " + algorithm, e);
        }
    }

    private static String adler(String bytes) {
        Adler32 sum = new Adler32();
        sum.update(Bytes.raw(bytes));
        return Long.toString(sum.getValue());
    }

    /** An encoding of RFC 4648, with so many bits to a symbol and symbols to a padded group. */
    private record Alphabet(String symbols, int bits, int group) {
        String encode(String bytes) {
            StringBuilder out = new StringBuilder();
            int buffer = 0;
            int held = 0;
            for (int i = 0; i < bytes.length(); i++) {
                buffer = (buffer << Byte.SIZE) | bytes.charAt(i);
                for (held += Byte.SIZE; held >= bits; held -= bits) {
                    out.append(symbol(buffer >> (held - bits)));
                }
            }
            if (held > 0) {
                out.append(symbol(buffer << (bits - held)));
            }
            return out + "=".repeat(Math.floorMod(-out.length(), group));
        }

        /** Sprig gives a complaint as the result, and does not fail. */
        String decode(String given) {
            String text = given.replace("\r", "").replace("\n", "");
            StringBuilder out = new StringBuilder();
            int buffer = 0;
            int held = 0;
            int at = 0;
            for (; at < text.length() && symbols.indexOf(text.charAt(at)) >= 0; at++) {
                buffer = (buffer << bits) | symbols.indexOf(text.charAt(at));
                held += bits;
                if (held >= Byte.SIZE) {
                    held -= Byte.SIZE;
                    out.append((char) ((buffer >> held) & 0xFF));
                }
            }
            if (held < bits && text.substring(at).equals("=".repeat(Math.floorMod(-at, group)))) {
                return out.toString();
            }
            return "illegal base" + symbols.length() + " data at input byte "
                    + (at < text.length() ? at : at - at % group);
        }

        private char symbol(int value) {
            return symbols.charAt(value & (symbols.length() - 1));
        }
    }
}
