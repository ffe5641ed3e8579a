package launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A pod's page.
 *
 * @param arrived when its first byte came, by {@link System#nanoTime}
 * @param containerBegan in milliseconds since the machine booted
 */
record Page(long arrived, String pod, double containerBegan) {
    private static final int LONGEST_REPLY = 64 * 1024;
    private static final Pattern REPLY = Pattern.compile("(?s)HTTP/1.1 200 .*\r\n\r\n(\\S+) ([0-9.]+)\n");

    static Page fetch(Socket socket, String path, String headers) throws IOException {
        socket.setSoTimeout(Checks.WAIT_SECONDS * 1000);
        String request = "GET " + path + " HTTP/1.1\r\n" + headers + "\r\nConnection: close\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(UTF_8));
        InputStream in = socket.getInputStream();
        byte[] first = in.readNBytes(1);
        long arrived = System.nanoTime();
        String reply = new String(first, UTF_8) + new String(in.readNBytes(LONGEST_REPLY), UTF_8);
        Matcher page = REPLY.matcher(reply);
        Checks.require(page.matches(), "expected a pod's page, but got: " + reply);
        return new Page(arrived, page.group(1), Double.parseDouble(page.group(2)) * 1000);
    }
}
