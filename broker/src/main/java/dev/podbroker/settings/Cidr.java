package dev.podbroker.settings;

import static java.util.Objects.requireNonNullElse;

import io.netty.util.NetUtil;
import java.math.BigInteger;

/** Address ranges, as a NetworkPolicy takes them. */
public final class Cidr {
    private Cidr() {}

    /** Whether the text is an IPv4 or IPv6 network, with no bit set beyond its prefix. */
    public static boolean isRange(String text) {
        String[] parts = text.split("/", -1);
        if (parts.length != 2
                || !parts[1].matches("0|[1-9][0-9]{0,2}")
                || !parts[0].matches("[0-9a-fA-F:]+|((0|[1-9][0-9]*)(\\.|$)){4}")) {
            return false;
        }
        byte[] address = NetUtil.createByteArrayFromIpAddressString(parts[0]);
        int hostBits = address == null ? -1 : address.length * Byte.SIZE - Integer.parseInt(parts[1]);
        BigInteger bits = new BigInteger(1, requireNonNullElse(address, new byte[0]));
        return hostBits >= 0 && (bits.signum() == 0 || bits.getLowestSetBit() >= hostBits);
    }
}
