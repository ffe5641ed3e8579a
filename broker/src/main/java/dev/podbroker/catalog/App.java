package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.AppContainer;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.store.Json;
import dev.podbroker.store.Stored;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of an app, with its defaults filled in. A faulty app is an App too, and knows its problems. */
public final class App {
    private static final Duration DEFAULT_IDLE_TIMEOUT = Duration.ofHours(1);
    private static final Duration DEFAULT_MAX_EXTENSION = Duration.ofHours(12);
    private static final Duration DEFAULT_START_TIMEOUT = Duration.ofMinutes(5);

    private final Stored<AppSpec, AppStatus> stored;
    private final AppSpec spec;
    private final AccessRule access;
    private final List<Problem> problems;
    private final List<Tier> tiers;
    private final List<Param> params;
    private final Predicate<String> otherRepositories;
    private volatile @Nullable String revision;

    /** An app whose users may pick no repository but its own. */
    public App(Stored<AppSpec, AppStatus> stored, @Nullable Map<String, String> listed) {
        this(stored, listed, repository -> false);
    }

    /**
     * Checks the app once, so that requests need not.
     *
     * @param listed the data of the ConfigMap that the app names under {@code authorization}, if it exists
     * @param otherRepositories the image repositories that the installation lets users pick
     */
    public App(
            Stored<AppSpec, AppStatus> stored,
            @Nullable Map<String, String> listed,
            Predicate<String> otherRepositories) {
        this.otherRepositories = otherRepositories;
        this.stored = stored;
        this.spec = requireNonNullElse(stored.spec(), new AppSpec());
        this.access = stored.fault() == null
                ? AccessRule.of(spec, listed)
                : AccessRule.broken("spec", "it cannot be read (" + stored.fault() + ")");
        this.problems = stored.fault() == null
                ? AppRules.check(stored.name(), spec)
                : List.of(new Problem("spec", stored.fault()));
        this.tiers = Stream.ofNullable(spec.nodeTiers)
                .flatMap(List::stream)
                .map(Tier::of)
                .toList();
        this.params = Stream.ofNullable(spec.userParams)
                .flatMap(List::stream)
                .map(Param::of)
                .toList();
    }

    public Stored<AppSpec, AppStatus> stored() {
        return stored;
    }

    public String name() {
        return stored.name();
    }

    public String displayName() {
        return spec.displayName == null || spec.displayName.isBlank() ? name() : spec.displayName;
    }

    public AppSpec spec() {
        return spec;
    }

    public AppContainer container() {
        return requireNonNullElse(spec.container, new AppContainer());
    }

    /** The icon, unless it is of a kind that must not reach a page. */
    public Optional<String> icon() {
        return Optional.ofNullable(spec.icon).filter(AppRules::isIcon);
    }

    public AccessRule access() {
        return access;
    }

    public boolean disabled() {
        return Boolean.TRUE.equals(spec.disabled);
    }

    /** Why nobody can launch this app on any back end. */
    public Optional<Cause> fault() {
        if (!problems.isEmpty()) {
            return Optional.of(Problem.summarise("InvalidApp", problems));
        }
        return access.fault().map(problem -> new Cause("InvalidAccessRule", problem.toString()));
    }

    /** Why the controller last found this version of the app not ready. */
    public Optional<Cause> reportedFault() {
        AppStatus status = stored.status();
        if (status == null || !Objects.equals(status.observedGeneration, stored.generation())) {
            return Optional.empty();
        }
        return Conditions.whyNotReady(status.conditions);
    }

    public List<Tier> tiers() {
        return tiers;
    }

    public Optional<Tier> tier(@Nullable String name) {
        return tiers.stream().filter(tier -> tier.name().equals(name)).findFirst();
    }

    public Optional<Tier> defaultTier() {
        return tier(spec.defaultTier).or(() -> tiers.stream().findFirst());
    }

    public List<Param> params() {
        return params;
    }

    public boolean mayChange(AppSpec.WritableField field) {
        return mayChange(spec.userWritableFields, field);
    }

    boolean allowsRepository(String repository) {
        return otherRepositories.test(repository);
    }

    public boolean mayChange(Param param) {
        return mayChange(spec.userWritableParams, param.name());
    }

    private <T> boolean mayChange(@Nullable List<T> writable, T wanted) {
        return !Boolean.TRUE.equals(spec.disableOptions)
                && (!Boolean.TRUE.equals(spec.enableUserConfigAuth) || (writable != null && writable.contains(wanted)));
    }

    /** The ConfigMaps that hold its bundles, if it has any. */
    public List<String> bundleNames() {
        return Stream.concat(
                        Stream.ofNullable(spec.bundle),
                        Stream.ofNullable(spec.bundle == null ? null : spec.userBundles)
                                .flatMap(List::stream))
                .map(source -> source.configMapRef == null ? "" : requireNonNullElse(source.configMapRef.name, ""))
                .toList();
    }

    public List<String> providedSecrets() {
        return spec.provides == null ? List.of() : requireNonNullElse(spec.provides.secrets, List.of());
    }

    public List<String> providedConfigMaps() {
        return spec.provides == null ? List.of() : requireNonNullElse(spec.provides.configMaps, List.of());
    }

    /** Empty for no limit. A bundle has none unless it asks, nor has an app that cannot be read: no mistake stops a pod. */
    public Optional<Duration> idleTimeout() {
        if (stored.fault() != null || (spec.bundle != null && spec.idle == null)) {
            return Optional.empty();
        }
        return spec.idle == null || spec.idle.timeout == null
                ? Optional.of(DEFAULT_IDLE_TIMEOUT)
                : limit(spec.idle.timeout);
    }

    /** How far beyond its idle time-out an unused session may be kept awake. */
    public Duration maxExtension() {
        return Optional.ofNullable(spec.idle)
                .map(idle -> idle.maxExtension)
                .flatMap(Durations::parse)
                .orElse(DEFAULT_MAX_EXTENSION);
    }

    public Optional<Duration> maxAge() {
        return limit(spec.maxAge);
    }

    public Duration startTimeout() {
        return limit(container().startTimeout).orElse(DEFAULT_START_TIMEOUT);
    }

    /** A digest of what the app runs, which a new description or access rule leaves as it is. */
    public String revision() {
        String known = revision;
        if (known == null) {
            List<List<String>> defaults = params.stream()
                    .map(param -> List.of(param.name(), param.defaultValue()))
                    .toList();
            known = defaults.isEmpty() ? digest() : Json.digest(digest(), defaults);
            revision = known;
        }
        return known;
    }

    private String digest() {
        return spec.bundle == null
                ? commonDigest()
                : Json.digest(commonDigest(), spec.type, bundleNames(), spec.serviceName, spec.images, spec.appParams);
    }

    private String commonDigest() {
        String program = Json.digest(
                spec.defaultRepo,
                spec.defaultTag,
                spec.container,
                spec.podTemplate,
                spec.home,
                spec.provides,
                spec.appEnv,
                tiers.stream()
                        .map(tier -> Arrays.asList(tier.name(), tier.nodeLabel(), tier.requests(), tier.limits()))
                        .toList());
        // An app that sets none of these keeps the revision that its pods from earlier releases have.
        UseSigns signs = UseSigns.of(spec.idle);
        ShutdownHooks hooks = ShutdownHooks.of(spec);
        return signs.equals(UseSigns.USUAL) && hooks.hooks().isEmpty() ? program : Json.digest(program, signs, hooks);
    }

    private static Optional<Duration> limit(@Nullable String text) {
        return Optional.ofNullable(text).flatMap(Durations::parse).filter(duration -> !duration.isZero());
    }
}
