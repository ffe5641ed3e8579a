package dev.podbroker.certs;

import dev.podbroker.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import tools.jackson.databind.JsonNode;

/** Writes a profile into a ConfigMap's entries. It edits YAML's nodes, so that other values keep their spelling. */
public final class ProfileInjection {
    /** The entry that is made when none has a place for the profile. It is ours, whatever it held. */
    static final String ENTRY = "tls-profile.yaml";

    private static final String BLANK = "apiVersion: operator.openshift.io/v1alpha1\nkind: GenericOperatorConfig\n";

    private ProfileInjection() {}

    /** Equal to the entries given if they already hold the profile. */
    public static Map<String, String> into(Map<String, String> entries, TlsProfile profile) {
        Map<String, String> filled = new TreeMap<>();
        entries.forEach((key, text) -> fill(text, profile).ifPresent(result -> filled.put(key, result)));
        if (filled.isEmpty() || entries.containsKey(ENTRY)) {
            filled.computeIfAbsent(ENTRY, key -> rewrite(BLANK, profile));
        }
        entries.forEach(filled::putIfAbsent);
        return filled;
    }

    /** Empty if the text is no YAML with a place for a profile. */
    private static Optional<String> fill(String text, TlsProfile profile) {
        try {
            JsonNode document = ProfileReader.parse(text);
            if (!ProfileReader.isServingConfig(document)) {
                return Optional.empty();
            }
            JsonNode info = document.path(ProfileReader.SERVING_INFO);
            boolean current = info.path(ProfileReader.MIN_VERSION)
                            .equals(Json.tree(profile.minVersion().text()))
                    && info.path(ProfileReader.CIPHER_SUITES).equals(Json.tree(profile.cipherSuites()));
            return Optional.of(current ? text : rewrite(text, profile));
        } catch (IllegalArgumentException | YamlEngineException e) {
            return Optional.empty();
        }
    }

    private static String rewrite(String text, TlsProfile profile) {
        MappingNode document = (MappingNode)
                new Compose(LoadSettings.builder().build()).composeString(text).orElseThrow();
        MappingNode info = new MappingNode(Tag.MAP, new ArrayList<>(), FlowStyle.BLOCK);
        for (NodeTuple field : document.getValue()) {
            if (hasKey(field, ProfileReader.SERVING_INFO) && field.getValueNode() instanceof MappingNode given) {
                info.getValue().addAll(given.getValue());
            }
        }
        List<Node> suites =
                profile.cipherSuites().stream().map(ProfileInjection::scalar).toList();
        put(info, ProfileReader.MIN_VERSION, scalar(profile.minVersion().text()));
        put(info, ProfileReader.CIPHER_SUITES, new SequenceNode(Tag.SEQ, suites, FlowStyle.BLOCK));
        put(document, ProfileReader.SERVING_INFO, info);
        DumpSettings settings = DumpSettings.builder().build();
        return new Present(settings)
                .emitToString(new Serialize(settings).serializeOne(document).iterator());
    }

    private static void put(MappingNode mapping, String key, Node value) {
        mapping.getValue().removeIf(field -> hasKey(field, key));
        mapping.getValue().add(new NodeTuple(scalar(key), value));
    }

    private static boolean hasKey(NodeTuple field, String key) {
        return field.getKeyNode() instanceof ScalarNode name && name.getValue().equals(key);
    }

    private static Node scalar(String text) {
        return new ScalarNode(Tag.STR, text, ScalarStyle.PLAIN);
    }
}
