package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.podbroker.crds.AppContainer;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.Egress;
import dev.podbroker.crds.Idle;
import dev.podbroker.settings.Addresses;
import dev.podbroker.settings.Cidr;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What makes an app sound, beyond the shape that its schema gives it. Access rules are {@link AccessRule}'s. */
public final class AppRules {
    /** The broker's own Secrets are named so, and no app may ask for one. */
    public static final String PRIVATE_SECRET_PREFIX = "pod-broker-";

    private static final Set<String> RESERVED_NAMES =
            Set.of("api", "broker", "reservation-broker", "publish", "healthz", "readyz");
    private static final Set<String> RELAY_HEADERS =
            Set.of("connection", "content-length", "transfer-encoding", "upgrade", "expect", "te", "x-forwarded-email");
    private static final Pattern NAME = Pattern.compile("[a-z0-9]([-a-z0-9]{0,38}[a-z0-9])?");
    private static final Pattern OBJECT_NAME = Pattern.compile("[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?");
    private static final Pattern LABEL_VALUE = Pattern.compile("([A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?)?");
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][-_.A-Za-z0-9]*");
    private static final Pattern HEADER_NAME = Pattern.compile("[-!#$%&'*+.^_`|~0-9A-Za-z]+");
    private static final Pattern URL_PATH = Pattern.compile("([-A-Za-z0-9._~!$&'()*+,;=:@/?#]|%[0-9A-Fa-f]{2})*");
    private static final Pattern ICON = Pattern.compile("(?s)(https?://|data:image/).+");
    private static final Set<String> SCRIPT_SCHEMES = Set.of("javascript:", "vbscript:");
    private static final Pattern REPOSITORY = Pattern.compile("[A-Za-z0-9][-_.:/@A-Za-z0-9]*");
    private static final Pattern TAG = Pattern.compile("[A-Za-z0-9_][-_.A-Za-z0-9]{0,127}|sha256:[0-9a-f]{64}");
    private static final Pattern QUANTITY =
            Pattern.compile("\\+?(\\d+\\.?\\d*|\\.\\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\\d{1,2})?");

    private final List<Problem> problems = new ArrayList<>();

    private AppRules() {}

    /** The problems that keep an app from running anywhere. */
    public static List<Problem> check(String name, AppSpec spec) {
        AppRules rules = new AppRules();
        rules.checkIdentity(name, spec);
        rules.checkImage(spec);
        if (spec.container != null) {
            rules.checkContainer(spec.container);
        }
        rules.checkEnvironment(spec);
        rules.checkStorage(spec);
        rules.problems.addAll(checkEgress(spec.egress));
        rules.checkTurn(spec);
        rules.checkDomains(spec);
        rules.problems.addAll(PoolChecks.check(spec));
        rules.checkTiers(spec);
        rules.checkParams(spec);
        rules.checkIdle(requireNonNullElse(spec.idle, new Idle()));
        rules.problems.addAll(StopRules.check(spec));
        rules.duration("spec.maxAge", spec.maxAge);
        if (spec.warmPool != null) {
            rules.problems.addAll(Schedule.problems("spec.warmPool.schedule", spec.warmPool.schedule));
        }
        return List.copyOf(rules.problems);
    }

    /** The problems that keep a NetworkPolicy from being made of this. */
    public static List<Problem> checkEgress(@Nullable Egress egress) {
        AppRules rules = new AppRules();
        if (egress != null) {
            rules.require(egress.mode != null, "spec.egress.mode", "is required");
            each("spec.egress.ranges", egress.ranges, (field, range) -> {
                rules.require(
                        Cidr.isRange(range),
                        field,
                        "'" + range + "' is not a range such as 10.20.0.0/16 or 10.20.0.7/32");
                rules.require(egress.mode != Egress.Mode.NONE, field, "cannot be reached under mode none; use listed");
            });
        }
        return rules.problems;
    }

    public static boolean isName(String text) {
        return NAME.matches(text) && !RESERVED_NAMES.contains(text);
    }

    public static boolean isObjectName(String text) {
        return OBJECT_NAME.matches(text);
    }

    static boolean isIcon(String text) {
        return ICON.matches(text);
    }

    /** With its colon, as a browser reads it: in any case, and past blanks and control characters. */
    private static String schemeOf(String url) {
        String packed = url.replaceAll("[\\x00-\\x20]", "");
        return packed.substring(0, packed.indexOf(':') + 1).toLowerCase(Locale.ROOT);
    }

    /** A {@code data:} address can run a script as a page, though not as an image. */
    private static boolean isHarmlessLink(String url) {
        return !SCRIPT_SCHEMES.contains(schemeOf(url)) && !schemeOf(url).equals("data:");
    }

    static boolean isTag(String text) {
        return TAG.matches(text);
    }

    private void checkIdentity(String name, AppSpec spec) {
        require(
                NAME.matches(name),
                "metadata.name",
                "'" + name + "' must be at most 40 lower-case letters, digits and inner hyphens");
        require(!RESERVED_NAMES.contains(name), "metadata.name", "'" + name + "' is one of the broker's own routes");
        require(spec.name == null || spec.name.equals(name), "spec.name", "must equal metadata.name");
        require(
                spec.icon == null
                        || spec.icon.isEmpty()
                        || isIcon(spec.icon)
                        || (spec.bundle != null && !SCRIPT_SCHEMES.contains(schemeOf(spec.icon))),
                "spec.icon",
                "must be an https:, http: or data:image/ URL");
        require(
                spec.launchURL == null || isHarmlessLink(spec.launchURL),
                "spec.launchURL",
                "must be a path or an https: or http: URL");
        require(spec.container != null || spec.bundle != null, "spec.container", "is required");
        require(spec.container == null || spec.bundle == null, "spec.bundle", "cannot stand beside container");
    }

    private void checkImage(AppSpec spec) {
        if (spec.bundle != null) {
            return;
        }
        form(REPOSITORY, "spec.defaultRepo", spec.defaultRepo, "an image repository");
        form(TAG, "spec.defaultTag", spec.defaultTag, "an image tag or a sha256: digest");
        require(
                spec.defaultTag == null || spec.defaultRepo == null || !Options.namesVersion(spec.defaultRepo),
                "spec.defaultRepo",
                "holds a tag or digest, and defaultTag gives another");
    }

    private void checkContainer(AppContainer container) {
        require(
                container.port == null || (container.port >= 1 && container.port <= 65535),
                "spec.container.port",
                "must be between 1 and 65535");
        require(
                container.command == null
                        || container.command.isEmpty()
                        || !container.command.get(0).isBlank(),
                "spec.container.command[0]",
                "must name a program");
        form(URL_PATH, "spec.container.readinessPath", container.readinessPath, "a percent-encoded URL path");
        form(URL_PATH, "spec.container.launchPath", container.launchPath, "a percent-encoded URL path");
        quantity("spec.container.shmSize", container.shmSize);
        duration("spec.container.startTimeout", container.startTimeout);
        requireNonNullElse(container.headers, Map.<String, String>of()).forEach((name, value) -> {
            String field = "spec.container.headers." + name;
            form(HEADER_NAME, field, name, "a header name");
            require(!RELAY_HEADERS.contains(name.toLowerCase(Locale.ROOT)), field, "is set by the relay alone");
            require(value.chars().noneMatch(Character::isISOControl), field, "must be one line");
        });
    }

    private void checkEnvironment(AppSpec spec) {
        if (spec.bundle != null) {
            return; // What becomes of these is up to its templates.
        }
        named("spec.appEnv", spec.appEnv, variable -> variable.name, (field, variable) -> {
            form(VARIABLE, field + ".name", variable.name, "a variable's name");
            require(
                    variable.name == null || !Variables.isReserved(variable.name),
                    field + ".name",
                    variable.name + " is set by the broker");
        });
    }

    private void checkStorage(AppSpec spec) {
        if (spec.home != null) {
            quantity("spec.home.size", spec.home.size);
            require(
                    spec.home.mountPath == null || spec.home.mountPath.matches("/[^:]+"),
                    "spec.home.mountPath",
                    "must be an absolute path below /, with no colon");
        }
        if (spec.provides != null) {
            each(
                    "spec.provides.configMaps",
                    spec.provides.configMaps,
                    (field, name) -> form(OBJECT_NAME, field, name, "a ConfigMap's name"));
            each("spec.provides.secrets", spec.provides.secrets, (field, name) -> {
                form(OBJECT_NAME, field, name, "a Secret's name");
                require(
                        !name.startsWith(PRIVATE_SECRET_PREFIX),
                        field,
                        "Secrets named " + PRIVATE_SECRET_PREFIX + "* are the broker's own, and never reach a pod");
            });
        }
    }

    private void checkIdle(Idle idle) {
        duration("spec.idle.timeout", idle.timeout);
        duration("spec.idle.maxExtension", idle.maxExtension);
        form(
                URL_PATH,
                "spec.idle.probe.path",
                idle.probe == null ? null : idle.probe.path,
                "a percent-encoded URL path");
    }

    private void checkTurn(AppSpec spec) {
        boolean asked = spec.container != null && Boolean.TRUE.equals(spec.container.turn);
        require(
                !asked || spec.egress == null || spec.egress.mode != Egress.Mode.NONE,
                "spec.container.turn",
                "the TURN server cannot be reached under egress mode none; use listed");
    }

    private void checkDomains(AppSpec spec) {
        each(
                "spec.domains",
                spec.domains,
                (field, name) -> require(
                        Addresses.isHostName(name),
                        field,
                        "'" + name
                                + "' is not a lower-case host name such as notebooks.example.com, with no scheme, port or *"));
    }

    private void checkTiers(AppSpec spec) {
        Set<String> names = named("spec.nodeTiers", spec.nodeTiers, tier -> tier.name, (field, listed) -> {
            Tier tier = Tier.of(listed);
            problems.addAll(Headroom.problems(field + ".placeholders", listed));
            form(LABEL_VALUE, field + ".nodeLabel", tier.nodeLabel(), "a label value");
            tier.limits().forEach((resource, amount) -> quantity(field + ".resources.limits." + resource, amount));
            tier.requests().forEach((resource, amount) -> {
                String request = field + ".resources.requests." + resource;
                quantity(request, amount);
                Quantity limit = tier.limits().get(resource);
                if (limit != null && QUANTITY.matches(limit.toString()) && QUANTITY.matches(amount.toString())) {
                    require(amount.compareTo(limit) <= 0, request, amount + " is above the limit of " + limit);
                }
            });
        });
        require(
                spec.defaultTier == null || names.contains(spec.defaultTier),
                "spec.defaultTier",
                "'" + spec.defaultTier + "' is not among nodeTiers " + names);
    }

    private void checkParams(AppSpec spec) {
        Set<String> names = named("spec.userParams", spec.userParams, param -> param.name, (field, listed) -> {
            Param param = Param.of(listed);
            if (spec.bundle == null) {
                form(VARIABLE, field + ".name", listed.name, "a variable's name");
            }
            try {
                Optional<String> objection = param.objection(param.defaultValue());
                // An empty default means that the option is not set, whatever a set one must look like.
                // Selkies never judged a default, so a bundle's stands.
                if (objection.isPresent()
                        && spec.bundle == null
                        && (param.bool() || !param.defaultValue().isEmpty())) {
                    problems.add(new Problem(field + ".default", objection.get()));
                }
            } catch (PatternSyntaxException e) {
                problems.add(new Problem(field + ".regexp", "is no RE2 pattern (" + e.getDescription() + ")"));
            }
        });
        if (spec.bundle == null) {
            each(
                    "spec.userWritableParams",
                    spec.userWritableParams,
                    (field, name) ->
                            require(names.contains(name), field, "'" + name + "' is not among userParams " + names));
        }
    }

    /** Checks a list whose items need names of their own, and returns those. */
    private <T> Set<String> named(
            String field, @Nullable List<T> items, Function<T, @Nullable String> nameOf, BiConsumer<String, T> check) {
        Set<String> names = new LinkedHashSet<>();
        each(field, items, (itemField, item) -> {
            String name = nameOf.apply(item);
            if (name == null || name.isEmpty()) {
                problems.add(new Problem(itemField + ".name", "is required"));
            } else {
                require(names.add(name), itemField + ".name", "'" + name + "' is used twice");
                check.accept(itemField, item);
            }
        });
        return names;
    }

    private static <T> void each(String field, @Nullable List<T> items, BiConsumer<String, T> check) {
        for (int i = 0; items != null && i < items.size(); i++) {
            check.accept(field + "[" + i + "]", items.get(i));
        }
    }

    private void quantity(String field, @Nullable Quantity amount) {
        form(QUANTITY, field, amount == null ? null : amount.toString(), "an amount such as 2, 500m or 4Gi");
    }

    private void duration(String field, @Nullable String text) {
        require(
                text == null || Durations.parse(text).isPresent(),
                field,
                "'" + text + "' is not a duration such as 90s, 30m or 1h30m");
    }

    private void form(Pattern form, String field, @Nullable String text, String what) {
        require(text == null || form.matches(text), field, "'" + text + "' is not " + what);
    }

    private void require(boolean holds, String field, String otherwise) {
        if (!holds) {
            problems.add(new Problem(field, otherwise));
        }
    }
}
