package dev.podbroker.selkies.cluster;

import dev.podbroker.catalog.App;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.kubernetes.Extension;
import dev.podbroker.kubernetes.UserNamespaces;
import dev.podbroker.selkies.bundle.Rendered;
import dev.podbroker.selkies.bundle.Tenant;
import dev.podbroker.session.Launch;
import dev.podbroker.session.StartException;
import dev.podbroker.store.Digests;
import dev.podbroker.store.StoreException;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Starts the run of a bundle: renders it, asks for the rights, records it, and only then applies it. */
final class Launches {
    private static final Logger log = LoggerFactory.getLogger(Launches.class);

    private final Renders renders;
    private final Kinds kinds;
    private final Runs runs;
    private final Anchors anchors;
    private final Applier applier;
    private final PodClaims claims;
    private final Adoptions adoptions;
    private final UserNamespaces namespaces;

    /** A run whose record is written. */
    private record Begun(
            Run run, ObjectNode anchor, @Nullable String claimedPod) {}

    Launches(Extension.Toolkit toolkit, Renders renders, Kinds kinds, Runs runs, Anchors anchors, BundlePods pods) {
        KubernetesClient client = toolkit.api().client();
        this.renders = renders;
        this.kinds = kinds;
        this.runs = runs;
        this.anchors = anchors;
        this.applier = new Applier(client, runs, toolkit.objects().broker());
        this.claims = new PodClaims(client, pods);
        this.adoptions = new Adoptions(client, toolkit.objects(), renders, kinds, pods);
        this.namespaces = new UserNamespaces(client, toolkit.objects());
    }

    /** Blocks, and throws {@link StartException}. A run that is left half applied reads as lost, and so is removed. */
    void start(Launch launch) {
        try {
            carryOut(renders.of(launch));
        } catch (KubernetesClientException e) {
            throw noted(launch, ApiErrors.ofStart(e));
        } catch (StartException e) {
            throw noted(launch, e);
        }
    }

    private void carryOut(Renders.Draft draft) {
        App app = draft.app();
        String namespace = draft.rendered().namespace();
        List<Placed> shared = kinds.place(renders.fitted(draft.rendered().shared()), namespace);
        List<Placed> own = kinds.place(renders.fitted(draft.rendered().own()), namespace);
        kinds.require(Stream.of(Kinds.rightsFor(shared, false), Kinds.rightsFor(own, true), Hooks.rightsFor(app.spec()))
                .flatMap(rights -> rights));
        if (Renders.isPool(app)) {
            applier.ensurePoolNamespace(app.name());
        } else {
            namespaces.ensure(draft.key().user());
        }
        shared.forEach(object -> applier.applyLasting(object, app.name(), namespace));

        Optional<Adoptions.Found> running = adoptions.find(draft);
        if (running.isPresent()) {
            runs.create(running.get().plan(), running.get().progress());
            log.info("Adopted {}, which Selkies started", draft.key().id());
            return;
        }
        Begun begun = Renders.isPool(app) ? beginClaim(draft, plan(draft, own)) : begin(plan(draft, own));
        own.forEach(object -> applier.applyOwn(object, begun.run(), begun.anchor()));
        runs.advance(begun.run(), new Run.Progress(Run.Stage.APPLIED, null, begun.claimedPod()));
        begun.run()
                .plan()
                .routing()
                .unserved()
                .forEach(rule -> log.warn("{}: not served: {}", draft.key().id(), rule));
    }

    private Begun begin(Run.Plan plan) {
        Run run = runs.create(plan, Run.Progress.BEGUN);
        return new Begun(run, anchors.create(run), null);
    }

    /** One at a time, so that no record is written for a pod which another launch is about to take. */
    private Begun beginClaim(Renders.Draft draft, Run.Plan plan) {
        synchronized (claims.lockOf(draft.app())) {
            claims.requireOne(draft.launch());
            Begun begun = begin(plan);
            return new Begun(begun.run(), begun.anchor(), claims.claim(draft.app(), begun.run(), begun.anchor()));
        }
    }

    private Run.Plan plan(Renders.Draft draft, List<Placed> own) {
        Rendered rendered = draft.rendered();
        Tenant tenant = draft.tenant();
        return Plans.of(
                draft,
                own,
                Plans.kinds(rendered.kinds()),
                renders.routesOf(rendered.all(), draft.app().name(), rendered.namespace(), tenant.cookieValue()),
                new Run.Identity(
                        tenant.sessionKey(),
                        List.of(Digests.sha256(tenant.cookieValue())),
                        tenant.choices().params()),
                false);
    }

    /** Puts the cause on a run that was begun, so that the session shows it until the next try. */
    private StartException noted(Launch launch, StartException failure) {
        try {
            runs.find(launch.name())
                    .filter(run -> run.stage() == Run.Stage.APPLYING
                            && run.plan().stamp().nonce().equals(launch.nonce()))
                    .ifPresent(run -> runs.advance(run, run.progress().because(failure.why())));
        } catch (StoreException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }
}
