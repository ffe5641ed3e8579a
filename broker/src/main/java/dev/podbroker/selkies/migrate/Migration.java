package dev.podbroker.selkies.migrate;

import com.google.re2j.Pattern;
import dev.podbroker.crds.BrokerAppUserConfig;
import dev.podbroker.crds.BrokerUser;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.crds.UserSpec;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.Json;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Stored;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Carries out a migration, and reports it line by line. It only creates and amends, and is safe to repeat. */
public final class Migration {
    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private final KubernetesClient client;
    private final String namespace;
    private final Consumer<String> report;

    public Migration(KubernetesClient client, String namespace, Consumer<String> report) {
        this.client = client;
        this.namespace = namespace;
        // Users wrote some of this, and it goes to an admin's terminal.
        this.report = line -> report.accept(UNSEEN.matcher(line).replaceAll("?"));
    }

    /** A dry run only reads, and works while Selkies still runs. */
    public void run(boolean dryRun) {
        try {
            Inventory inventory = new InventoryReader(client, namespace).read();
            if (inventory.apps().isEmpty()) {
                throw new SettingsException(
                        "found no app in the namespace " + namespace + "; name the broker's with --namespace");
            }
            List<String> obstacles = obstacles(inventory);
            if (!dryRun && !obstacles.isEmpty()) {
                throw new StoreException("nothing was changed: " + String.join("; ", obstacles), null);
            }
            Plan plan = MigrationPlanner.plan(inventory);
            carryOut(plan, dryRun);
            for (Plan.Topic topic : Plan.Topic.values()) {
                section(
                        topic.heading(),
                        plan.notes().stream()
                                .filter(note -> note.topic() == topic)
                                .map(note -> note.subject() + ": " + note.text())
                                .toList());
            }
            section("Before the real run", obstacles);
        } catch (KubernetesClientException e) {
            throw new StoreException(
                    "cannot migrate on " + client.getMasterUrl() + ": " + ApiErrors.describe(e)
                            + ". It is safe to run this again",
                    e);
        }
    }

    private static List<String> obstacles(Inventory inventory) {
        List<String> obstacles = new ArrayList<>();
        if (!inventory.installed()) {
            obstacles.add("run `podbroker install`, which upgrades the CRDs");
        }
        if (inventory.oldBroker() != null) {
            obstacles.add("stop Selkies' broker, which still runs in the pod " + inventory.oldBroker());
        }
        return obstacles;
    }

    private void carryOut(Plan plan, boolean dryRun) {
        for (Plan.Pin pin : plan.pins()) {
            if (!dryRun) {
                write(pin);
            }
            report.accept((dryRun ? "Would pin" : "Pinned") + " the id "
                    + pin.spelling().id() + " of " + pin.spelling().text());
        }
        for (Plan.Move move : plan.moves()) {
            if (!dryRun) {
                write(move);
            }
            String deed = move.spec().state == SessionSpec.State.RUNNING
                    ? (dryRun ? "Would adopt" : "Adopted") + " the running session "
                    : (dryRun ? "Would bring" : "Brought") + " over the stopped session ";
            report.accept(deed + move.name() + " of " + move.spec().user);
        }
        if (plan.pins().isEmpty() && plan.moves().isEmpty()) {
            report.accept("There is nothing to bring over");
        }
    }

    private void write(Plan.Pin pin) {
        Stored<UserSpec, Void> record = pin.record();
        if (record != null) {
            amend(
                    BrokerUser.class,
                    record.metadata(),
                    Map.of("id", pin.spelling().id()));
            return;
        }
        UserSpec spec = new UserSpec();
        spec.user = pin.spelling().user().address();
        spec.id = pin.spelling().id();
        create(new BrokerUser(), pin.spelling().user().recordName(), spec);
    }

    private void write(Plan.Move move) {
        if (move.existing() == null) {
            create(new BrokerAppUserConfig(), move.name(), move.spec());
        } else {
            amend(BrokerAppUserConfig.class, move.existing(), Map.of("state", SessionSpec.State.RUNNING, "run", 1));
        }
    }

    private <P> void create(CustomResource<P, ?> object, String name, P spec) {
        object.setMetadata(
                new ObjectMetaBuilder().withNamespace(namespace).withName(name).build());
        object.setSpec(spec);
        client.resource(object).create();
    }

    /** Fails if the object has changed since the plan was made. */
    private void amend(Class<? extends HasMetadata> kind, ObjectMeta seen, Map<String, Object> spec) {
        String patch =
                Json.text(Map.of("metadata", Map.of("resourceVersion", seen.getResourceVersion()), "spec", spec));
        client.resources(kind)
                .inNamespace(namespace)
                .withName(seen.getName())
                .patch(PatchContext.of(PatchType.JSON_MERGE), patch);
    }

    private void section(String heading, List<String> lines) {
        if (!lines.isEmpty()) {
            report.accept("");
            report.accept(heading + ":");
            lines.forEach(line -> report.accept("  " + line));
        }
    }
}
