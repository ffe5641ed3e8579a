package dev.podbroker.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.Egress;
import dev.podbroker.settings.IceUrl;
import dev.podbroker.settings.TurnSettings;
import dev.podbroker.store.Json;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Mints credentials that a TURN server checks by its shared secret alone, inside the ICE settings that the Selkies
 * streamer reads and {@code RTCPeerConnection} takes.
 */
public record TurnCredentials(TurnSettings settings) {
    public static final TurnCredentials OFF = new TurnCredentials(TurnSettings.OFF);
    public static final String FILE_NAME = "rtc.json";

    private static final String ALGORITHM = "HmacSHA1";

    /** A relay leads anywhere, so an app whose egress is fenced gets one only by asking. */
    public boolean offeredTo(AppSpec app) {
        Boolean asked = app.container == null ? null : app.container.turn;
        return settings.enabled()
                && requireNonNullElse(asked, app.egress == null || app.egress.mode == Egress.Mode.INTERNET);
    }

    /**
     * The settings with a credential that lasts one lifetime.
     *
     * @param holder names the session or pod in the server's log
     */
    public JsonNode mint(String holder, Instant from) {
        String username = from.plus(settings.lifetime()).getEpochSecond() + ":" + holder.replace(':', '-');
        ObjectNode config = Json.object()
                .put("lifetimeDuration", settings.lifetime().toSeconds() + "s")
                .put("blockStatus", "NOT_BLOCKED")
                .put("iceTransportPolicy", "all");
        ArrayNode servers = config.putArray("iceServers");
        List<IceUrl> stun = stunServers();
        if (!stun.isEmpty()) {
            servers.add(entry(stun));
        }
        servers.add(entry(settings.servers().stream().filter(IceUrl::relays).toList())
                .put("username", username)
                .put("credential", password(requireNonNull(settings.secret()), username)));
        return config;
    }

    /**
     * The text of an instance's file. It changes every half lifetime and is the same in every process, so nothing need
     * be remembered, and a new controller rewrites nothing.
     */
    public String file(String holder, Instant now) {
        long half = settings.lifetime().toSeconds() / 2;
        return Json.text(mint(holder, Instant.ofEpochSecond(now.getEpochSecond() / half * half))) + "\n";
    }

    /** How often files must be compared with {@link #file}, so that each is renewed long before it expires. */
    public Duration reviewInterval() {
        return settings.lifetime().dividedBy(8);
    }

    static String password(String secret, String username) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
            return Base64.getEncoder().encodeToString(mac.doFinal(username.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    /** Those that are listed, or else the TURN servers that take UDP, since they answer STUN too. */
    private List<IceUrl> stunServers() {
        List<IceUrl> listed =
                settings.servers().stream().filter(url -> !url.relays()).toList();
        return listed.isEmpty()
                ? settings.servers().stream()
                        .filter(url -> !url.tcp())
                        .map(url -> new IceUrl("stun", url.host(), url.port(), false))
                        .toList()
                : listed;
    }

    private static ObjectNode entry(List<IceUrl> urls) {
        ObjectNode entry = Json.object();
        ArrayNode texts = entry.putArray("urls");
        urls.forEach(url -> texts.add(url.toString()));
        return entry;
    }
}
