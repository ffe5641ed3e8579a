package dev.podbroker.install;

import com.google.re2j.Pattern;
import dev.podbroker.install.Items.Mode;
import dev.podbroker.install.Step.Verb;
import dev.podbroker.kubernetes.NodeHelpers;
import dev.podbroker.settings.SettingsException;
import dev.podbroker.store.StoreException;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Prepares a cluster for this release. It plans and rehearses every step before it takes the first. Safe to repeat. */
public final class Installer {
    private static final Pattern DNS_LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

    /**
     * What to install.
     *
     * @param certManager null to leave cert-manager out of it
     * @param dryRun whether only to report the plan
     */
    public record Request(String namespace, @Nullable CertManagerOptions certManager, boolean dryRun) {
        public Request {
            if (!DNS_LABEL.matches(namespace)) {
                throw new SettingsException("--namespace must be a DNS label, not '" + namespace + "'");
            }
        }
    }

    private final Items items;
    private final Release release;
    private final String address;

    public Installer(KubernetesClient client) {
        this(client, Release.CURRENT);
    }

    Installer(KubernetesClient client, Release release) {
        this.items = new Items(client);
        this.release = release;
        this.address = client.getMasterUrl().toString();
    }

    public void install(String namespace, Consumer<String> report) {
        install(new Request(namespace, null, false), report);
    }

    /** Returns once the resources can be used, having reported each step. */
    public void install(Request request, Consumer<String> report) {
        String outcome = "Nothing was changed.";
        try {
            List<Step> plan = plan(request);
            outcome = "The steps reported so far were taken, and it is safe to run this again.";
            for (Step step : plan) {
                if (!request.dryRun()) {
                    step.action().run();
                }
                report.accept(request.dryRun() ? step.planned() : step.done());
            }
        } catch (KubernetesClientException | InstallException e) {
            String cause = e instanceof KubernetesClientException api ? Items.describe(api) : e.getMessage();
            throw new StoreException("cannot install on " + address + ": " + cause + "\n" + outcome, e);
        }
    }

    private List<Step> plan(Request request) {
        refuseOldCluster();
        List<Step> plan = new ArrayList<>(definitions());
        plan.add(priorityClass());
        namespace(request.namespace()).ifPresent(plan::add);
        CertManagerOptions certManager = request.certManager();
        if (certManager != null) {
            plan.addAll(new CertManagerPlan(items, release, certManager).steps());
            plan.add(new CertManagerProbe(items, request.namespace()).plan(certManager.timeout()));
        }
        return plan;
    }

    private void refuseOldCluster() {
        String reported = items.serverVersion();
        Version cluster = Version.parse(reported)
                .orElseThrow(() -> new InstallException("the cluster's version, '" + reported + "', cannot be read"));
        if (cluster.isBefore(release.leastKubernetes())) {
            throw new InstallException("the cluster runs Kubernetes " + cluster + ", and Pod Broker "
                    + release.version() + " needs " + release.leastKubernetes() + " or later");
        }
    }

    private List<Step> definitions() {
        CrdUpgrade upgrade = new CrdUpgrade(items);
        return CrdUpgrade.Steps.inOrder(Definitions.of(release.version()).stream()
                .map(definition -> {
                    Item wanted = Item.of(Kind.CRD, definition);
                    Optional<Item> live = items.find(wanted);
                    live.ifPresent(this::refuseDowngrade);
                    return upgrade.plan(wanted, live);
                })
                .toList());
    }

    /** A CRD with no mark is Selkies', or from before there were marks. */
    private void refuseDowngrade(Item live) {
        String mark = Marks.annotation(live.object(), Marks.VERSION);
        if (mark == null) {
            return;
        }
        Version installed = Version.parse(mark)
                .orElseThrow(() -> new InstallException(live.title() + " has '" + mark + "' as its annotation "
                        + Marks.VERSION + ", which is no version; correct or remove it"));
        if (release.version().isBefore(installed)) {
            throw new InstallException(live.title() + " is from Pod Broker " + installed + ", and this is "
                    + release.version() + "; an older CRD would drop the newer fields from stored objects, so use "
                    + installed + " or later");
        }
    }

    private Step priorityClass() {
        Item wanted = Item.of(Kind.PRIORITY_CLASS, NodeHelpers.priorityClass());
        items.apply(wanted, Mode.REHEARSE);
        return Verb.APPLY.of(
                "the PriorityClass of placeholder and pre-pulling pods", () -> items.apply(wanted, Mode.WRITE));
    }

    private Optional<Step> namespace(String name) {
        Item wanted = Item.named(Kind.NAMESPACE, null, name);
        Optional<Item> live = items.find(wanted);
        if (live.isEmpty()) {
            items.create(wanted, Mode.REHEARSE);
            return Optional.of(Verb.CREATE.of("the namespace " + name, () -> items.create(wanted, Mode.WRITE)));
        }
        if (live.get().object().getMetadata().getDeletionTimestamp() != null) {
            throw new InstallException("the namespace " + name + " is being deleted; wait until it has gone");
        }
        return Optional.empty();
    }
}
