package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.AppText;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.crds.BrokerAppConfig;
import dev.podbroker.editor.AppSource;
import dev.podbroker.editor.AppSources;
import dev.podbroker.editor.Manager;
import dev.podbroker.store.Digests;
import dev.podbroker.store.Json;
import dev.podbroker.store.StaleWriteException;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FieldValidateable.Validation;
import io.fabric8.kubernetes.client.dsl.NonDeletingOperation;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Apps' text on a cluster: the spec, and those labels and annotations that the editor set. Others' are neither shown
 * nor touched, and a change to them or to the status is no conflict.
 */
public final class ClusterSources implements AppSources {
    /** The keys that the editor has set, with commas between them. */
    private static final String OWN_LABELS = "app.broker/editor-labels";

    private static final String OWN_ANNOTATIONS = "app.broker/editor-annotations";

    private final String namespace;
    private final NonNamespaceOperation<GenericKubernetesResource, ?, Resource<GenericKubernetesResource>> objects;

    public ClusterSources(KubernetesClient client, String namespace) {
        this.namespace = namespace;
        this.objects = client.genericKubernetesResources(
                        ResourceDefinitionContext.fromResourceType(BrokerAppConfig.class))
                .inNamespace(namespace);
    }

    @Override
    public AppSource read(String name) {
        return sourceOf(live(name));
    }

    @Override
    public AppSource create(AppDocument app, String yaml) {
        GenericKubernetesResource object = new GenericKubernetesResource();
        object.setApiVersion(HasMetadata.getApiVersion(BrokerAppConfig.class));
        object.setKind(HasMetadata.getKind(BrokerAppConfig.class));
        object.setMetadata(new ObjectMetaBuilder().withName(app.name()).build());
        try {
            return write(object, app, NonDeletingOperation::create);
        } catch (StaleWriteException e) {
            throw AppSources.taken(app.name());
        }
    }

    @Override
    public AppSource replace(AppDocument app, String yaml, String version) {
        return StaleWriteException.retry(
                () -> {
                    GenericKubernetesResource object = live(app.name());
                    sourceOf(object).requireReplaceable(version);
                    return write(object, app, NonDeletingOperation::update);
                },
                () -> {});
    }

    private GenericKubernetesResource live(String name) {
        return ApiErrors.call(
                        name, () -> Optional.ofNullable(objects.withName(name).get()))
                .orElseThrow(() -> new RefusedException(Refusal.noSuchApp(name)));
    }

    private AppSource write(
            GenericKubernetesResource object,
            AppDocument app,
            Function<NonDeletingOperation<GenericKubernetesResource>, GenericKubernetesResource> verb) {
        ObjectMeta metadata = object.getMetadata();
        ObjectMeta typed = app.stored().metadata();
        metadata.getLabels().keySet().removeAll(ownKeys(metadata, OWN_LABELS));
        metadata.getAnnotations().keySet().removeAll(ownKeys(metadata, OWN_ANNOTATIONS));
        metadata.getLabels().putAll(typed.getLabels());
        metadata.getAnnotations().putAll(typed.getAnnotations());
        noteOwnKeys(metadata, OWN_LABELS, typed.getLabels());
        noteOwnKeys(metadata, OWN_ANNOTATIONS, typed.getAnnotations());
        object.setAdditionalProperty(
                "spec", Json.convert(requireNonNull(app.stored().spec()), Map.class));
        return sourceOf(ApiErrors.call(app.name(), () -> {
            try {
                // Strict, or an older CRD would drop the fields that it lacks without a word.
                return verb.apply(objects.resource(object).fieldValidation(Validation.STRICT));
            } catch (KubernetesClientException e) {
                throw explained(e);
            }
        }));
    }

    private static RuntimeException explained(KubernetesClientException failure) {
        String message = "The cluster refused the app: " + ApiErrors.describe(failure);
        return switch (failure.getCode()) {
            case 400, 413, 422 -> new RefusedException(new Refusal(Refusal.Kind.INVALID, "RefusedByCluster", message));
            case 403 ->
                AppSources.conflict(new Cause(
                        "RefusedByCluster",
                        message + ". The chart lets the controller write apps only while its values name an editor."));
            default -> failure;
        };
    }

    private AppSource sourceOf(GenericKubernetesResource object) {
        ObjectMeta metadata = object.getMetadata();
        Map<String, Object> shown = new LinkedHashMap<>(Map.of("name", metadata.getName()));
        showOwn(shown, "labels", metadata.getLabels(), ownKeys(metadata, OWN_LABELS));
        showOwn(shown, "annotations", metadata.getAnnotations(), ownKeys(metadata, OWN_ANNOTATIONS));
        Map<String, Object> document = new LinkedHashMap<>();
        document.put("apiVersion", object.getApiVersion());
        document.put("kind", object.getKind());
        document.put("metadata", shown);
        document.put("spec", object.getAdditionalProperties().getOrDefault("spec", Map.of()));
        String yaml = AppText.write(document);
        return new AppSource(
                metadata.getName(),
                yaml,
                Digests.sha256(metadata.getUid() + yaml),
                "the namespace " + namespace + ", without comments",
                Manager.of(metadata).map(Manager::cause).orElse(null));
    }

    private static void showOwn(Map<String, Object> shown, String field, Map<String, String> all, Set<String> own) {
        Map<String, String> chosen = new TreeMap<>(all);
        chosen.keySet().retainAll(own);
        chosen.keySet().removeAll(Set.of(OWN_LABELS, OWN_ANNOTATIONS));
        if (!chosen.isEmpty()) {
            shown.put(field, chosen);
        }
    }

    private static Set<String> ownKeys(ObjectMeta metadata, String note) {
        return Set.copyOf(
                List.of(metadata.getAnnotations().getOrDefault(note, "").split(",", -1)));
    }

    private static void noteOwnKeys(ObjectMeta metadata, String note, Map<String, String> typed) {
        if (typed.isEmpty()) {
            metadata.getAnnotations().remove(note);
        } else {
            metadata.getAnnotations().put(note, String.join(",", new TreeSet<>(typed.keySet())));
        }
    }
}
