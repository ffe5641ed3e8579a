package dev.podbroker.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.local.DurableFiles;
import dev.podbroker.local.FileFaults;
import dev.podbroker.store.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The stored logins: a file for each broker, which only its owner can read, and one that names the latest. */
final class Logins {
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");
    private static final int LARGEST_FILE = 64 * 1024;

    private final Path folder;

    Logins(Shell shell) {
        folder = shell.variable(Shell.CONFIG_DIR)
                .map(Path::of)
                .or(() -> shell.variable("XDG_CONFIG_HOME").map(config -> Path.of(config, "podbroker")))
                .orElseGet(() -> Path.of(
                        shell.variable("HOME").orElse(System.getProperty("user.home")), ".config", "podbroker"));
    }

    Optional<Server> latest() {
        return read(latestFile())
                .flatMap(text -> Server.webAddress(text.strip()))
                .map(address -> Server.of(address.toString()));
    }

    Optional<Login> find(Server server) {
        Path file = fileOf(server);
        return read(file).map(text -> {
            requirePrivate(file);
            try {
                JsonNode stored = Json.parse(text, JsonNode.class);
                String caFile = stored.path("caFile").asString("");
                return new Login(server, stored.path("token").asString(""), caFile.isEmpty() ? null : Path.of(caFile));
            } catch (JacksonException | ClientException | IllegalArgumentException e) {
                // The parser's message may quote the token.
                throw ClientException.signedOut(file + " is damaged. Sign in again: podbroker login " + server);
            }
        });
    }

    void save(Login login) {
        if (!posix()) {
            throw new ClientException(
                    Exit.ERROR,
                    "CannotStore",
                    "A token cannot be kept private on this system. Set " + Shell.SERVER + " and " + Shell.TOKEN + ".");
        }
        Path file = fileOf(login.server());
        JsonNode stored = Json.object()
                .put("token", login.token())
                .put(
                        "caFile",
                        login.caFile() == null
                                ? ""
                                : login.caFile().toAbsolutePath().toString());
        try {
            Files.createDirectories(file.getParent(), PosixFilePermissions.asFileAttribute(OWNER_ONLY));
            DurableFiles.write(file, stored.toPrettyString() + "\n");
            DurableFiles.write(latestFile(), login.server() + "\n");
        } catch (IOException e) {
            throw fault("The login cannot be stored", e);
        }
    }

    /** Whether there was one. */
    boolean forget(Server server) {
        try {
            boolean found = Files.deleteIfExists(fileOf(server));
            if (latest().equals(Optional.of(server))) {
                Files.deleteIfExists(latestFile());
            }
            return found;
        } catch (IOException e) {
            throw fault("The login cannot be removed", e);
        }
    }

    private void requirePrivate(Path file) {
        try {
            if (posix() && !OWNER_ONLY.containsAll(Files.getPosixFilePermissions(file))) {
                throw ClientException.signedOut(
                        file + " is open to other users, so it was not used. Revoke its token, and sign in again.");
            }
        } catch (IOException e) {
            throw fault("The login cannot be read", e);
        }
    }

    private boolean posix() {
        return folder.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    private Path latestFile() {
        return folder.resolve("server");
    }

    private Path fileOf(Server server) {
        return folder.resolve("logins").resolve(URLEncoder.encode(server.origin(), UTF_8) + ".json");
    }

    private static Optional<String> read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return Optional.of(new String(in.readNBytes(LARGEST_FILE), UTF_8));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw fault("The login cannot be read", e);
        }
    }

    private static ClientException fault(String what, IOException cause) {
        return new ClientException(
                Exit.ERROR,
                "CannotStore",
                what + ": " + FileFaults.describe(cause) + ". Fix that, or name another folder in " + Shell.CONFIG_DIR
                        + ".");
    }
}
