package dev.podbroker.appfile;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.appfile.Finding.Severity;
import dev.podbroker.catalog.AccessRule;
import dev.podbroker.catalog.AppRules;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.store.Json;
import dev.podbroker.store.Stored;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Reads one BrokerAppConfig. */
final class AppReader {
    /** A fault is shown on a page, where more would not be read. */
    private static final int MAX_ERRORS_IN_FAULT = 10;
    /** Stands in for a ConfigMap that may be elsewhere, so that the rest of the access rule is still checked. */
    private static final Map<String, String> UNSEEN_LIST = Map.of("users", "someone");

    private AppReader() {}

    /** The name is empty if the document gives none. */
    static AppDocument read(Path file, Value.Fields document, Map<String, Map<String, String>> configMaps) {
        Remarks remarks = new Remarks(file);
        Map<String, @Nullable Object> bound = new Binder(remarks).bindDocument(document, Shapes.APP);
        ObjectMeta metadata = metadataOf(bound);
        AppSpec spec = specOf(bound, document, remarks);
        Draft draft = new Draft(file, document, spec, remarks.gaps());

        String name = metadata.getName();
        Map<String, String> listed = configMaps.getOrDefault(AccessRule.listName(spec), UNSEEN_LIST);
        List<Finding> findings = new ArrayList<>(remarks.findings());
        findings.addAll(draft.check(read -> MetadataRules.check(metadata), Severity.ERROR));
        String fault = faultOf(findings);
        findings.addAll(draft.check(read -> AppRules.check(name, read), Severity.ERROR));
        findings.addAll(
                draft.check(read -> AccessRule.of(read, listed).fault().stream().toList(), Severity.ERROR));
        findings.sort(Comparator.comparingInt(Finding::line));
        return new AppDocument(
                name, new Stored<>(metadata, fault == null ? spec : null, null, fault), List.copyOf(findings), draft);
    }

    private static AppSpec specOf(Map<String, @Nullable Object> bound, Value document, Remarks remarks) {
        try {
            return Json.convert(requireNonNullElse(bound.get("spec"), Map.of()), AppSpec.class);
        } catch (JacksonException e) {
            // A Java type may ask more than its schema does, as Quantity asks more than integer-or-string.
            String field = Json.pathOf("spec", e);
            remarks.error(Draft.lineOfField(document, field), field, "cannot be read: " + e.getOriginalMessage());
            remarks.gap("spec");
            return new AppSpec();
        }
    }

    /** Leaves out what a cluster adds, such as the UID and the resource version. */
    private static ObjectMeta metadataOf(Map<String, @Nullable Object> document) {
        ObjectMeta given = Json.convert(requireNonNullElse(document.get("metadata"), Map.of()), ObjectMeta.class);
        return new ObjectMetaBuilder()
                .withName(requireNonNullElse(given.getName(), ""))
                .withLabels(given.getLabels())
                .withAnnotations(given.getAnnotations())
                .build();
    }

    private static @Nullable String faultOf(List<Finding> findings) {
        List<Finding> errors = findings.stream().filter(Finding::isError).toList();
        if (errors.isEmpty()) {
            return null;
        }
        int more = errors.size() - MAX_ERRORS_IN_FAULT;
        return errors.stream()
                .limit(MAX_ERRORS_IN_FAULT)
                .map(Finding::toString)
                .collect(Collectors.joining("; ", "", more > 0 ? "; and " + more + " more" : ""));
    }
}
