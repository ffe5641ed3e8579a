package dev.podbroker.webhook;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.Finding;
import dev.podbroker.appfile.JsonApps;
import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Answers an AdmissionReview from the app alone, so the order in which things are applied never matters. */
public final class AppReview {
    /** More would not be read, and the API server cuts warnings off at 4096 characters. */
    private static final int MOST_FINDINGS = 20;

    private static final String KIND = HasMetadata.getKind(BrokerAppConfig.class);

    private final Function<AppDocument, List<Finding>> rules;

    /** The rules are those beyond the reader's own. */
    public AppReview(Function<AppDocument, List<Finding>> rules) {
        this.rules = rules;
    }

    static boolean isReview(JsonNode body) {
        return body.at("/request/uid").isString();
    }

    JsonNode answer(JsonNode review) {
        JsonNode request = review.path("request");
        List<Finding> findings = changesAnApp(request) ? judge(request.path("object")) : List.of();
        List<String> errors = describe(findings.stream().filter(Finding::isError));
        List<String> warnings = describe(findings.stream().filter(finding -> !finding.isError()));

        ObjectNode answer =
                Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
        ObjectNode response = answer.putObject("response")
                .put("uid", request.path("uid").asString())
                .put("allowed", errors.isEmpty());
        if (!errors.isEmpty()) {
            response.putObject("status")
                    .put("code", HttpURLConnection.HTTP_BAD_REQUEST)
                    .put("message", (errors.size() > 1 ? "\n" : "") + String.join("\n", errors));
        }
        if (!warnings.isEmpty()) {
            response.set("warnings", Json.tree(warnings));
        }
        return answer;
    }

    /** Loads the schema, which would otherwise take much of the first call's time. */
    void warmUp() {
        var unused = judge(Json.tree(Map.of("spec", Map.of())));
    }

    /** An app that is stored with a fault must still take a label, lose a finalizer and be deleted. */
    private static boolean changesAnApp(JsonNode request) {
        JsonNode app = request.path("object");
        JsonNode before = request.path("oldObject");
        return app.path("kind").asString("").equals(KIND)
                && !app.path("metadata").hasNonNull("deletionTimestamp")
                && !(before.isObject() && before.path("spec").equals(app.path("spec")));
    }

    private List<Finding> judge(JsonNode resource) {
        AppDocument app = JsonApps.read(resource);
        return Stream.concat(app.findings().stream(), rules.apply(app).stream())
                .map(AppReview::allowingForNewerCrd)
                .distinct()
                .toList();
    }

    /**
     * The API server drops what its schema lacks, which leaves only the pod template open. Any other unknown field is
     * therefore a later release's, whose CRD comes before its pods and outlasts a rollback.
     */
    private static Finding allowingForNewerCrd(Finding finding) {
        return finding.message().startsWith("unknown field") && !finding.field().startsWith("spec.podTemplate.")
                ? new Finding(
                        finding.file(),
                        0,
                        finding.field(),
                        Finding.Severity.WARNING,
                        "is newer than the running broker, which ignores it")
                : finding;
    }

    /** Each as an error is printed, since kubectl puts its own word before a warning. */
    private static List<String> describe(Stream<Finding> findings) {
        List<String> all = findings.map(each ->
                        new Finding(each.file(), 0, each.field(), Finding.Severity.ERROR, each.message()).toString())
                .toList();
        return all.size() <= MOST_FINDINGS
                ? all
                : Stream.concat(
                                all.stream().limit(MOST_FINDINGS),
                                Stream.of("and " + (all.size() - MOST_FINDINGS) + " more"))
                        .toList();
    }
}
