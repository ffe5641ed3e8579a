package dev.podbroker.install;

import dev.podbroker.install.Items.Mode;
import dev.podbroker.install.Step.Verb;
import io.fabric8.kubernetes.api.model.StatusCause;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Plans the way from a CRD as it is, or from none, to a wanted one, such that no stored object is lost. */
final class CrdUpgrade {
    private static final Duration ESTABLISH = Duration.ofSeconds(60);

    private final Items items;

    CrdUpgrade(Items items) {
        this.items = items;
    }

    /** Migrations are apart, since those of every CRD must end while the old conversion webhooks still run. */
    record Steps(List<Step> migration, Step apply) {
        static List<Step> inOrder(List<Steps> all) {
            return Stream.concat(
                            all.stream().flatMap(steps -> steps.migration().stream()),
                            all.stream().map(Steps::apply))
                    .toList();
        }
    }

    Steps plan(Item wanted, Optional<Item> live) {
        live.ifPresent(found -> refuseLoss(wanted, found));
        List<Step> migration = live.flatMap(this::migration).stream().toList();
        try {
            items.apply(wanted, Mode.REHEARSE);
        } catch (KubernetesClientException e) {
            if (migration.isEmpty() || !isCuredByMigration(e)) {
                throw e;
            }
        }
        return new Steps(migration, Verb.APPLY.of(wanted.title(), () -> {
            items.apply(wanted, Mode.WRITE);
            Patience.await(ESTABLISH, wanted.title() + " was not served", () -> whyNotServed(wanted));
        }));
    }

    static boolean serves(Item definition, String version) {
        return definition
                .at("/spec/versions")
                .valueStream()
                .anyMatch(one -> one.path("served").asBoolean(false)
                        && version.equals(one.path("name").asString("")));
    }

    private static void refuseLoss(Item wanted, Item live) {
        if (live.object().getMetadata().getDeletionTimestamp() != null) {
            throw new InstallException(live.title() + " is being deleted; wait until it has gone");
        }
        String storage = storageVersion(live);
        if (!versions(wanted).toList().contains(storage)) {
            throw new InstallException(live.title() + " stores its objects as " + storage
                    + ", which the new CRD lacks; first install a release that has both " + storage + " and "
                    + storageVersion(wanted));
        }
    }

    private Optional<Step> migration(Item live) {
        String storage = storageVersion(live);
        List<String> former = live.at("/status/storedVersions")
                .valueStream()
                .map(JsonNode::asString)
                .filter(version -> !version.equals(storage))
                .toList();
        if (former.isEmpty()) {
            return Optional.empty();
        }
        migrate(live, Mode.REHEARSE);
        return Optional.of(Verb.MIGRATE.of(
                "the objects of " + live.title() + " from " + String.join(", ", former) + " to " + storage,
                () -> migrate(live, Mode.WRITE)));
    }

    private void migrate(Item definition, Mode mode) {
        String storage = storageVersion(definition);
        // Whichever version an object is written through, it is stored in the one for storage.
        String through = Stream.concat(Stream.of(storage), versions(definition))
                .filter(version -> serves(definition, version))
                .findFirst()
                .orElseThrow(() -> new InstallException(
                        definition.title() + " serves no version, so its objects cannot be migrated"));
        Kind kind = new Kind(
                definition.at("/spec/group").asString() + "/" + through,
                definition.at("/spec/names/kind").asString(),
                definition.at("/spec/names/plural").asString(),
                definition.at("/spec/scope").asString().equals("Namespaced"));
        items.forEach(kind, Map.of(), item -> {
            try {
                items.rewrite(item, mode);
            } catch (KubernetesClientException e) {
                throw new InstallException(item.title() + " cannot be migrated: " + Items.describe(e), e);
            }
        });
        // Were the CRD edited meanwhile, some objects might be in a third version. The write then fails.
        Map<String, String> unchanged =
                Map.of("resourceVersion", definition.object().getMetadata().getResourceVersion());
        items.patchStatus(
                definition, Map.of("metadata", unchanged, "status", Map.of("storedVersions", List.of(storage))), mode);
    }

    private Optional<String> whyNotServed(Item wanted) {
        return items.find(wanted)
                .map(live -> live.whyNot("NamesAccepted").or(() -> live.whyNot("Established")))
                .orElse(Optional.of("it has gone"));
    }

    private static boolean isCuredByMigration(KubernetesClientException failure) {
        List<StatusCause> causes = Items.causes(failure);
        return !causes.isEmpty()
                && causes.stream()
                        .allMatch(cause -> String.valueOf(cause.getField()).startsWith("status.storedVersions"));
    }

    private static Stream<String> versions(Item definition) {
        return definition
                .at("/spec/versions")
                .valueStream()
                .map(version -> version.path("name").asString(""));
    }

    private static String storageVersion(Item definition) {
        return definition
                .at("/spec/versions")
                .valueStream()
                .filter(version -> version.path("storage").asBoolean(false))
                .map(version -> version.path("name").asString(""))
                .findFirst()
                .orElseThrow(() -> new InstallException(definition.title() + " has no version for storage"));
    }
}
