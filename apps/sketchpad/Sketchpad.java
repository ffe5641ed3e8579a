import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.awt.AlphaComposite;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.Shape;
import java.awt.geom.Line2D;
import java.awt.image.BufferedImage;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import javax.imageio.stream.FileImageInputStream;

/** A drawing app that needs only a JDK: tabs send strokes, the server draws them and streams the pixels back. */
@SuppressWarnings("DefaultPackage") // A source file in a package must lie in a folder of that name.
public final class Sketchpad {
    /** Connections beyond this wait in the listen queue. Each takes one thread, or two as a WebSocket. */
    private static final int MAX_CONNECTIONS = 64;

    public static void main(String[] args) throws IOException {
        System.setProperty("java.awt.headless", "true");
        ImageIO.setUseCache(false);
        var picture = new Picture();
        var file = new PictureFile(Path.of(required("HOME"), "sketch.png"), picture);
        var pages = Path.of(System.getProperty("jdk.launcher.sourcefile")).resolveSibling("page");
        var paper = System.getenv().getOrDefault("BROKER_PARAM_paper", "white");
        var site = new Site(required("BROKER_SECRET"), pages, paper, picture);
        file.load();
        Runtime.getRuntime().addShutdownHook(new Thread(file::save));
        startDaemon(file::saveChanges);

        var slots = new Semaphore(MAX_CONNECTIONS);
        var host = InetAddress.getByName(required("BROKER_HOST"));
        try (var server = new ServerSocket(Integer.parseInt(required("BROKER_PORT")), 128, host)) {
            while (true) {
                slots.acquireUninterruptibly();
                Socket socket = server.accept();
                startDaemon(() -> {
                    try (socket) {
                        site.serve(socket);
                    } finally {
                        slots.release();
                    }
                });
            }
        }
    }

    private static String required(String variable) {
        String value = System.getenv().getOrDefault(variable, "");
        if (value.isEmpty()) {
            System.err.println("sketchpad: " + variable + " is not set; the broker sets it when it starts the app");
            System.exit(2);
        }
        return value;
    }

    private static Thread startDaemon(Task task) {
        var thread = new Thread(() -> {
            try {
                task.run();
            } catch (IOException | InterruptedException expected) {
                // The peer has gone, which ends only its own connection.
            }
        });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private interface Task {
        void run() throws IOException, InterruptedException;
    }

    /** What one reader has yet to see. Changes merge into one rectangle, so a slow reader builds no backlog. */
    private static final class Damage {
        private final Semaphore changes = new Semaphore(0);
        private Optional<Rectangle> area = Optional.empty();

        synchronized void add(Rectangle changed) {
            area = Optional.of(area.map(changed::union).orElse(changed));
            changes.drainPermits();
            changes.release();
        }

        boolean await(int seconds) throws InterruptedException {
            return changes.tryAcquire(seconds, SECONDS);
        }

        synchronized Optional<Rectangle> take() {
            var taken = area;
            area = Optional.empty();
            return taken;
        }
    }

    /** The ink, on a transparent ground so that the paper can change between launches. */
    private static final class Picture {
        static final Rectangle BOUNDS = new Rectangle(1600, 1000);
        static final Color NO_INK = new Color(0, true);

        final Set<Damage> readers = new CopyOnWriteArraySet<>();
        private final BufferedImage ink = new BufferedImage(BOUNDS.width, BOUNDS.height, BufferedImage.TYPE_INT_ARGB);

        synchronized void restore(BufferedImage saved) {
            Graphics2D graphics = ink.createGraphics();
            graphics.setComposite(AlphaComposite.Src);
            graphics.drawImage(saved, 0, 0, null);
            graphics.dispose();
        }

        synchronized void fill(Shape shape, Color colour) {
            Rectangle changed = shape.getBounds().intersection(BOUNDS);
            if (changed.isEmpty()) {
                return;
            }
            Graphics2D graphics = ink.createGraphics();
            graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
            graphics.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
            graphics.setComposite(AlphaComposite.Src);
            graphics.setColor(colour);
            graphics.fill(shape);
            graphics.dispose();
            readers.forEach(reader -> reader.add(changed));
        }

        byte[] png(Rectangle area) throws IOException {
            var copy = new BufferedImage(area.width, area.height, BufferedImage.TYPE_INT_ARGB);
            synchronized (this) {
                ink.copyData(copy.getRaster().createWritableTranslatedChild(area.x, area.y));
            }
            var png = new ByteArrayOutputStream();
            ImageIO.write(copy, "png", png);
            return png.toByteArray();
        }
    }

    /** Keeps the picture in the user's home. */
    private record PictureFile(Path path, Picture picture, Damage unsaved) {
        PictureFile(Path path, Picture picture) {
            this(path, picture, new Damage());
            picture.readers.add(unsaved);
        }

        void load() throws IOException {
            if (Files.notExists(path)) {
                return;
            }
            try (var input = new FileImageInputStream(path.toFile())) {
                var reader = ImageIO.getImageReadersByFormatName("png").next();
                reader.setInput(input);
                if (!Picture.BOUNDS.equals(new Rectangle(reader.getWidth(0), reader.getHeight(0)))) {
                    throw new IOException("it is not the size of the sketchpad");
                }
                picture.restore(reader.read(0));
            } catch (IOException | RuntimeException e) {
                Path aside = path.resolveSibling("sketch-unreadable-" + System.currentTimeMillis() + ".png");
                Files.move(path, aside);
                System.err.println("sketchpad: moved " + path + " to " + aside + ": " + e.getMessage());
            }
        }

        void saveChanges() throws InterruptedException {
            while (true) {
                if (unsaved.await(60)) {
                    MILLISECONDS.sleep(500); // A stroke is many changes; one save covers them.
                    save();
                }
            }
        }

        synchronized void save() {
            if (unsaved.take().isEmpty()) {
                return;
            }
            Path partial = path.resolveSibling(".sketch.png.partial");
            try {
                try (var out = new FileOutputStream(partial.toFile())) {
                    out.write(picture.png(Picture.BOUNDS));
                    out.getFD().sync();
                }
                Files.move(partial, path, ATOMIC_MOVE);
            } catch (IOException e) {
                System.err.println("sketchpad: could not save, and will try again: " + e);
                unsaved.add(Picture.BOUNDS);
            }
        }
    }

    /** Answers one HTTP request for each connection. */
    private record Site(String secret, Path pages, String paper, Picture picture) {
        private static final int MAX_HEAD_BYTES = 64 * 1024;
        private static final Map<String, String> TYPES =
                Map.of("index.html", "text/html", "sketchpad.css", "text/css", "sketchpad.js", "text/javascript");
        private static final Pattern REQUEST_LINE = Pattern.compile("GET /([^ ?]*)\\S* HTTP/1\\.[01]");

        void serve(Socket socket) throws IOException {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(3 * Tab.PING_SECONDS * 1000); // A live tab answers pings.
            var in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            var out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
            String head = readHead(in);
            var headers = new HashMap<String, String>();
            head.lines()
                    .map(line -> line.split(":", 2))
                    .filter(field -> field.length == 2)
                    .forEach(field -> headers.put(field[0].toLowerCase(Locale.ROOT), field[1].strip()));
            byte[] offered = headers.getOrDefault("x-sketchpad-secret", "").getBytes(ISO_8859_1);
            var request = REQUEST_LINE.matcher(head);
            if (!head.endsWith("\r\n\r\n")) {
                refuse(out, head.length() < MAX_HEAD_BYTES ? "400 Bad Request" : "431 Request Header Fields Too Large");
            } else if (!MessageDigest.isEqual(offered, secret.getBytes(UTF_8))) {
                refuse(out, "403 Forbidden");
            } else if (!request.lookingAt()) {
                refuse(out, "501 Not Implemented");
            } else if (!request.group(1).equals("socket")) {
                sendPage(out, request.group(1).isEmpty() ? "index.html" : request.group(1));
            } else if (WebSocket.isUpgrade(headers)) {
                new Tab(WebSocket.accept(headers, in, out), picture).run(paper);
            } else {
                refuse(out, "400 Bad Request");
            }
        }

        private static String readHead(DataInputStream in) throws IOException {
            var head = new StringBuilder();
            while (head.indexOf("\r\n\r\n", head.length() - 4) < 0 && head.length() < MAX_HEAD_BYTES) {
                head.append((char) in.readUnsignedByte());
            }
            return head.toString();
        }

        private void sendPage(DataOutputStream out, String name) throws IOException {
            if (TYPES.containsKey(name)) {
                reply(out, "200 OK", TYPES.get(name), Files.readAllBytes(pages.resolve(name)));
            } else {
                refuse(out, "404 Not Found");
            }
        }

        private static void refuse(DataOutputStream out, String status) throws IOException {
            reply(out, status, "text/plain", (status + "\n").getBytes(UTF_8));
        }

        private static void reply(DataOutputStream out, String status, String type, byte[] body) throws IOException {
            out.writeBytes("HTTP/1.1 " + status + "\r\nContent-Type: " + type + "; charset=utf-8\r\nContent-Length: "
                    + body.length + "\r\nCache-Control: no-cache\r\nConnection: close\r\n\r\n");
            out.write(body);
            out.flush();
        }
    }

    /**
     * One open tab. It sends {@code clear} or {@code line X1 Y1 X2 Y2 WIDTH #rrggbb|eraser}. It gets the paper's name
     * as text, then binary patches: x and y in 16 bits each, and a PNG.
     */
    private record Tab(WebSocket socket, Picture picture) {
        static final int PING_SECONDS = 20;
        private static final Pattern LINE =
                Pattern.compile("line( -?\\d{1,5}){4} [1-9]\\d{0,2} (#\\p{XDigit}{6}|eraser)");

        void run(String paper) throws IOException {
            socket.send(WebSocket.TEXT, paper.getBytes(UTF_8));
            var unsent = new Damage();
            picture.readers.add(unsent);
            unsent.add(Picture.BOUNDS);
            Thread sender = startDaemon(() -> stream(unsent));
            try {
                while (true) {
                    apply(socket.receive());
                }
            } finally {
                picture.readers.remove(unsent);
                sender.interrupt();
            }
        }

        private void apply(String command) throws IOException {
            if (command.equals("clear")) {
                picture.fill(Picture.BOUNDS, Picture.NO_INK);
            } else if (LINE.matcher(command).matches()) {
                String[] words = command.split(" ", -1);
                var line = new Line2D.Float(number(words[1]), number(words[2]), number(words[3]), number(words[4]));
                var brush = new BasicStroke(number(words[5]), BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND);
                Color colour = words[6].equals("eraser") ? Picture.NO_INK : Color.decode(words[6]);
                picture.fill(brush.createStrokedShape(line), colour);
            } else {
                throw socket.close(WebSocket.POLICY_VIOLATION);
            }
        }

        private static float number(String word) {
            return Float.parseFloat(word);
        }

        private void stream(Damage unsent) throws IOException, InterruptedException {
            while (true) {
                if (!unsent.await(PING_SECONDS)) {
                    socket.send(WebSocket.PING, new byte[0]);
                }
                Optional<Rectangle> area = unsent.take();
                if (area.isPresent()) {
                    byte[] png = picture.png(area.get());
                    var patch = ByteBuffer.allocate(4 + png.length);
                    patch.putShort((short) area.get().x)
                            .putShort((short) area.get().y)
                            .put(png);
                    socket.send(WebSocket.BINARY, patch.array());
                }
            }
        }
    }

    /** The server's side of RFC 6455, for short text messages in and any message out. */
    private static final class WebSocket {
        static final int CONTINUATION = 0, TEXT = 1, BINARY = 2, CLOSE = 8, PING = 9, PONG = 10;
        static final int NORMAL = 1000, PROTOCOL_ERROR = 1002, UNSUPPORTED = 1003, POLICY_VIOLATION = 1008;
        static final int TOO_BIG = 1009;
        private static final int MAX_MESSAGE_BYTES = 1024, MAX_CONTROL_BYTES = 125;

        private final DataInputStream in;
        private final DataOutputStream out;
        private boolean closed;

        private WebSocket(DataInputStream in, DataOutputStream out) {
            this.in = in;
            this.out = out;
        }

        static boolean isUpgrade(Map<String, String> headers) {
            return "websocket".equalsIgnoreCase(headers.get("upgrade"))
                    && "13".equals(headers.get("sec-websocket-version"))
                    && headers.containsKey("sec-websocket-key");
        }

        static WebSocket accept(Map<String, String> headers, DataInputStream in, DataOutputStream out)
                throws IOException {
            String challenge = headers.get("sec-websocket-key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
            try {
                byte[] proof = MessageDigest.getInstance("SHA-1").digest(challenge.getBytes(ISO_8859_1));
                out.writeBytes("HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                        + "Sec-WebSocket-Accept: " + Base64.getEncoder().encodeToString(proof) + "\r\n\r\n");
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException("every JDK has SHA-1", e);
            }
            out.flush();
            return new WebSocket(in, out);
        }

        /** Returns the next text message, answering control frames on the way; throws once the socket is closed. */
        String receive() throws IOException {
            var message = new ByteArrayOutputStream();
            int expected = TEXT;
            while (true) {
                int first = in.readUnsignedByte();
                int opcode = first & 0x7f; // With the reserved bits, so that a frame that sets one matches nothing.
                boolean last = first >= 0x80;
                byte[] payload = readPayload(opcode < CLOSE ? MAX_MESSAGE_BYTES - message.size() : MAX_CONTROL_BYTES);
                if (opcode == expected) {
                    message.writeBytes(payload);
                    if (last) {
                        return message.toString(UTF_8);
                    }
                    expected = CONTINUATION;
                } else if (opcode == PING && last) {
                    send(PONG, payload);
                } else if (opcode == CLOSE && last) {
                    throw close(NORMAL);
                } else if (opcode != PONG || !last) {
                    throw close(opcode == BINARY ? UNSUPPORTED : PROTOCOL_ERROR);
                }
            }
        }

        private byte[] readPayload(int limit) throws IOException {
            int second = in.readUnsignedByte();
            if (second < 0x80) {
                throw close(PROTOCOL_ERROR); // Clients must mask.
            }
            int shortLength = second & 0x7f;
            long length = shortLength < 126 ? shortLength : shortLength == 126 ? in.readUnsignedShort() : in.readLong();
            if (length < 0 || length > limit) {
                throw close(TOO_BIG);
            }
            byte[] mask = new byte[4];
            byte[] payload = new byte[(int) length];
            in.readFully(mask);
            in.readFully(payload);
            for (int i = 0; i < payload.length; i++) {
                payload[i] ^= mask[i % 4];
            }
            return payload;
        }

        synchronized void send(int opcode, byte[] payload) throws IOException {
            if (closed) {
                throw new IOException("the WebSocket is closed");
            }
            closed = opcode == CLOSE;
            out.write(0x80 | opcode);
            if (payload.length < 126) {
                out.write(payload.length);
            } else if (payload.length <= 0xffff) {
                out.write(126);
                out.writeShort(payload.length);
            } else {
                out.write(127);
                out.writeLong(payload.length);
            }
            out.write(payload);
            out.flush();
        }

        /** Sends a close frame, and returns the exception that ends the connection. */
        IOException close(int code) throws IOException {
            send(CLOSE, ByteBuffer.allocate(2).putShort((short) code).array());
            return new IOException("closed with code " + code);
        }
    }
}
