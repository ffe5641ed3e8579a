package dev.podbroker.controller;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Catalog;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Conditions;
import dev.podbroker.catalog.Domains;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.Condition;
import dev.podbroker.session.Backend;
import dev.podbroker.session.Exposure;
import dev.podbroker.settings.Addresses;
import dev.podbroker.store.Json;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps each app's status true to the facts. */
final class AppReconciler {
    /** No watch tells of a program that was installed, so readiness is also checked by the clock. It costs no call. */
    private static final Duration REVIEW = Duration.ofSeconds(2);

    private final Backend backend;
    private final Catalog catalog;
    private final PoolReconciler pools;
    private final Addresses addresses;
    private final Clock clock;

    AppReconciler(Backend backend, Catalog catalog, PoolReconciler pools, Addresses addresses, Clock clock) {
        this.backend = backend;
        this.catalog = catalog;
        this.pools = pools;
        this.addresses = addresses;
        this.clock = clock;
    }

    Optional<Duration> reconcile(String name) {
        App app = catalog.find(name).orElse(null);
        if (app == null) {
            return Optional.empty();
        }
        AppStatus status = status(app, app.fault().or(() -> backend.workloads().whyUnfit(app)), clock.instant());
        addDomains(status, app, Domains.of(app, catalog, addresses), clock.instant());
        if (status.domains != null) {
            addExposure(status, app, backend.exposure().of(name), clock.instant());
        }
        backend.workloads().whyPartlyServed(app).ifPresent(cause -> addFault("RoutesAccepted", status, app, cause));
        backend.workloads().whyNotPrePulled(app).ifPresent(cause -> addFault("ImagesPulled", status, app, cause));
        // Only by the clock, since every gateway hears of each write and a class claims many spares at once.
        status.warmPool =
                pools.statusOf(name).or(() -> backend.workloads().poolOf(app)).orElse(null);
        if (!Json.same(status, app.stored().status())) {
            backend.store().apps().updateStatus(app.stored(), status);
        }
        return Optional.of(REVIEW);
    }

    private static AppStatus status(App app, Optional<Cause> fault, Instant now) {
        Optional<Cause> obstacle = app.disabled()
                ? fault.or(() -> Optional.of(new Cause("Disabled", "New launches are refused.")))
                : fault;
        AppStatus before = app.stored().status();
        AppStatus status = new AppStatus();
        status.observedGeneration = app.stored().generation();
        status.revision = app.revision();
        status.images = before == null ? null : before.images; // Written by whoever asks the registries.
        status.conditions = Conditions.ready(
                obstacle.isEmpty(),
                obstacle.orElse(new Cause("Ready", "")),
                app.stored().generation(),
                before == null ? null : before.conditions,
                now);
        return status;
    }

    /** A condition that is there only while it fails. */
    private void addFault(String type, AppStatus status, App app, Cause cause) {
        AppStatus before = app.stored().status();
        Condition fault = Conditions.of(
                type,
                false,
                cause,
                app.stored().generation(),
                before == null ? null : before.conditions,
                clock.instant());
        status.conditions = Stream.concat(Stream.ofNullable(status.conditions).flatMap(List::stream), Stream.of(fault))
                .toList();
    }

    /** An app that is refused a name still runs, so that has a condition of its own. */
    private static void addDomains(AppStatus status, App app, Domains.Outcome domains, Instant now) {
        if (domains.served().isEmpty() && domains.refusal().isEmpty()) {
            return;
        }
        AppStatus before = app.stored().status();
        Condition accepted = Conditions.of(
                "DomainsAccepted",
                domains.refusal().isEmpty(),
                domains.refusal().orElse(new Cause("Accepted", "")),
                app.stored().generation(),
                before == null ? null : before.conditions,
                now);
        status.domains = domains.served().isEmpty() ? null : domains.served();
        status.conditions = Stream.concat(
                        Stream.ofNullable(status.conditions).flatMap(List::stream), Stream.of(accepted))
                .toList();
    }

    /** What a new leader has yet to look at keeps its last condition. */
    private static void addExposure(
            AppStatus status, App app, Map<String, Optional<Exposure.State>> states, Instant now) {
        AppStatus stored = app.stored().status();
        List<Condition> before = stored == null ? null : stored.conditions;
        Stream<Condition> added = states.entrySet().stream()
                .flatMap(entry -> entry
                        .getValue()
                        .map(state -> Conditions.of(
                                entry.getKey(),
                                state.holds(),
                                state.cause(),
                                app.stored().generation(),
                                before,
                                now))
                        .or(() -> Conditions.find(entry.getKey(), before))
                        .stream());
        status.conditions = Stream.concat(Stream.ofNullable(status.conditions).flatMap(List::stream), added)
                .toList();
    }
}
