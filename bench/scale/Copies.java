import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Gives further users what etcd holds of one whose session runs. Each replacement is as long as what it replaces, which
 * keeps protocol buffers whole.
 */
final class Copies {
    private static final Pattern UID = Pattern.compile("[0-9a-f]{8}((-[0-9a-f]{4}){3}-[0-9a-f]{12})");

    private final Etcd etcd;
    private final String model;
    private final Map<String, String> objects;
    private final String nonce;
    private final Mac mac = Mac.getInstance("HmacSHA256");

    Copies(ApiServer api, String model) throws Exception {
        this.etcd = api.etcd();
        this.model = model;
        this.objects = etcd.objectsOf(Users.idOf(model));
        String everything = String.join("", objects.values());
        this.nonce = AuditLog.field(everything, "nonce");
        String keys = api.get("/api/v1/namespaces/pod-broker-system/secrets/pod-broker-keys");
        String key = Etcd.decode(AuditLog.field(keys, "instance-key")).strip();
        mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
        if (!everything.contains(secretOf(model))) {
            throw new IllegalStateException("The broker no longer derives a pod's secret as Copies.java does");
        }
    }

    /** For the users with these numbers. The controller must not run, since it would act on half a session. */
    void make(int from, int until) throws Exception {
        String modelHash = Users.hashOf(model);
        String modelId = Users.idOf(model);
        String modelSecret = secretOf(model);
        Map<String, String> batch = new HashMap<>();
        for (int number = from; number < until; number++) {
            String user = Users.address(number);
            String hash = Users.hashOf(user);
            String id = Users.idOf(user);
            String secret = secretOf(user);
            String uid = "%08x$1".formatted(number);
            objects.forEach((key, value) -> batch.put(
                    key.replace(modelHash, hash).replace(modelId, id),
                    UID.matcher(value)
                            .replaceAll(uid)
                            .replace(modelSecret, secret)
                            .replace(modelHash, hash)
                            .replace(modelId, id)
                            .replace(model, user)));
            if (number == until - 1 || batch.size() + objects.size() > Etcd.MOST_AT_ONCE) {
                etcd.put(batch);
                batch.clear();
            }
        }
    }

    private String secretOf(String user) throws Exception {
        return HexFormat.of().formatHex(mac.doFinal(("notes-" + Users.idOf(user) + "\n" + nonce).getBytes(UTF_8)));
    }
}
