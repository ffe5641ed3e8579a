package dev.podbroker.appfile;

import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.crds.BrokerAppUserConfig;
import dev.podbroker.crds.BrokerUser;
import dev.podbroker.store.Json;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sorts the documents of one file by kind, and reads the apps and ConfigMaps among them. */
final class AppFileReader {
    private static final String CONFIG_MAP = "ConfigMap";
    private static final Set<String> LISTS = Set.of("List", "ConfigMapList", Shapes.APP_KIND + "List");
    private static final List<String> OWN_KINDS = List.of(
            Shapes.APP_KIND, HasMetadata.getKind(BrokerAppUserConfig.class), HasMetadata.getKind(BrokerUser.class));

    private final Path file;
    private final List<Value.Fields> appDocuments = new ArrayList<>();
    private final Map<String, Map<String, String>> configMaps = new LinkedHashMap<>();
    private final Set<Finding> findings = new LinkedHashSet<>();

    private AppFileReader(Path file) {
        this.file = file;
    }

    static AppFile read(Path file) {
        return read(file, () -> new YamlDocuments(file));
    }

    static AppFile read(Path file, Supplier<YamlDocuments> source) {
        AppFileReader reader = new AppFileReader(file);
        try {
            YamlDocuments documents = source.get();
            for (Optional<Value> next = documents.next(); next.isPresent(); next = documents.next()) {
                reader.sort(next.get());
            }
        } catch (UnreadableException e) {
            reader.findings.add(e.in(file));
        }
        return reader.finish();
    }

    /** Apps come last, since the ConfigMap that one names may follow it. */
    private AppFile finish() {
        List<AppDocument> apps = new ArrayList<>();
        for (Value.Fields document : appDocuments) {
            AppDocument app = AppReader.read(file, document, configMaps);
            if (app.name().isEmpty()) {
                findings.addAll(app.findings());
            } else {
                apps.add(app);
            }
        }
        return new AppFile(file, List.copyOf(apps), Map.copyOf(configMaps), List.copyOf(findings));
    }

    private void sort(Value value) {
        if (value instanceof Value.Unusable unusable) {
            findings.add(
                    new Finding(file, value.line(), "", Finding.Severity.ERROR, "cannot read " + unusable.describe()));
        }
        if (!(value instanceof Value.Fields document)) {
            return;
        }
        String kind = intendedKind(document);
        Remarks remarks = new Remarks(file);
        // Without its ---, an app hides in the document before it. That is the file's fault, whatever the kind.
        remarks.repeats(document, Place.top(Shape.Simple.IGNORED));
        if (kind.equals(Shapes.APP_KIND)) {
            appDocuments.add(document);
        } else if (kind.equals(CONFIG_MAP)) {
            readConfigMap(document, remarks);
        } else {
            if (!kind.equals(document.textOf("kind"))) {
                remarks.error(
                        document.field("kind").orElse(document).line(),
                        "kind",
                        "is no known kind; did you mean " + kind + "?");
            }
            if (LISTS.contains(kind)) {
                readList(document, remarks);
            }
        }
        findings.addAll(remarks.findings());
    }

    /** A slip in the kind must not pass for some other kind, and so be skipped. */
    private static String intendedKind(Value.Fields document) {
        String kind = document.textOf("kind");
        boolean ownGroup = document.textOf("apiVersion").startsWith(HasMetadata.getGroup(BrokerAppConfig.class));
        if (LISTS.contains(kind)) {
            return kind;
        }
        if (kind.isEmpty()) {
            return document.fields().keySet().stream()
                    .map(document::textOf)
                    .filter(OWN_KINDS::contains)
                    .findFirst()
                    .orElse(ownGroup ? Shapes.APP_KIND : "");
        }
        return Guess.nearest(kind, OWN_KINDS, 2)
                .or(() -> Guess.nearest(kind, List.of(CONFIG_MAP), 1))
                .or(() -> Guess.nearest(kind, LISTS, 0))
                .orElse(ownGroup ? Shapes.APP_KIND : kind);
    }

    private void readList(Value.Fields list, Remarks remarks) {
        Optional<Value> items = list.field("items");
        if (items.orElse(null) instanceof Value.Items present) {
            present.items().forEach(this::sort);
        } else if (items.filter(Value::isNull).isEmpty()) {
            remarks.error(items.orElse(list).line(), "items", "a List needs a list of items");
        }
    }

    private void readConfigMap(Value.Fields document, Remarks remarks) {
        Map<String, @Nullable Object> bound = new Binder(remarks).bindDocument(document, Shapes.CONFIG_MAP);
        if (remarks.errors().isEmpty()) {
            ConfigMap configMap = Json.convert(bound, ConfigMap.class);
            String name = configMap.getMetadata().getName();
            if (configMaps.put(name, Map.copyOf(configMap.getData())) != null) {
                remarks.warning(
                        document.line(), "metadata.name", "this ConfigMap replaces an earlier one named " + name);
            }
        }
    }
}
