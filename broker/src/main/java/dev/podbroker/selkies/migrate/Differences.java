package dev.podbroker.selkies.migrate;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.AccessRule;
import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Param;
import dev.podbroker.catalog.Problem;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.identity.User;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.selkies.bundle.BundleCheck;
import dev.podbroker.selkies.bundle.Bundles;
import dev.podbroker.selkies.bundle.Surroundings;
import dev.podbroker.selkies.bundle.UserValues;
import dev.podbroker.selkies.cluster.BundleChecks;
import dev.podbroker.selkies.migrate.Plan.Note;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What this installation's apps and settings will do differently. */
record Differences(Inventory inventory, SelkiesSettings settings, Surroundings surroundings, List<Legacy> legacies) {

    List<Note> all() {
        List<String> users = Stream.concat(
                        Legacy.owners(inventory).values().stream(),
                        legacies.stream().map(Legacy::spelling))
                .map(Spelling::text)
                .distinct()
                .toList();
        List<Note> notes = new ArrayList<>(ofSettings());
        for (String user : users) {
            if (!User.of(user).address().equals(user)) {
                notes.add(Note.differs(
                        user,
                        "templates see this address in lower case, so rename any folder that a bundle named after it"));
            }
            UserValues.objectionToName(user)
                    .ifPresent(
                            why -> notes.add(Note.differs(user, "cannot launch a bundle, since a user's name " + why)));
        }
        inventory.apps().values().stream()
                .filter(app -> app.spec().container == null)
                .forEach(app -> Stream.of(faults(app), patterns(app, users), features(app))
                        .flatMap(List::stream)
                        .forEach(text -> notes.add(Note.differs(app.name(), text))));
        return notes;
    }

    private List<Note> ofSettings() {
        List<Note> notes = new ArrayList<>();
        List<String> repositories = chosen(legacy -> true, Choices::imageRepo);
        settings.repositoryPattern()
                .flatMap(pattern -> PartialMatches.ofValues(pattern.pattern(), repositories))
                .ifPresent(text -> notes.add(Note.differs("AuthorizedUserRepoPattern", text)));
        if (!settings.params().getOrDefault("UsernameHeader", "").isEmpty()) {
            notes.add(Note.differs(
                    "UsernameHeader", "access rules and templates see the user's address in place of the username"));
        }
        return notes;
    }

    private List<String> faults(App app) {
        if (app.fault().isPresent()) {
            return List.of("cannot be launched: " + app.fault().get().message());
        }
        List<Problem> problems = new ArrayList<>(BundleChecks.problems(app));
        problems.addAll(BundleCheck.problems(app, inventory::configMap, surroundings));
        if (!problems.isEmpty()) {
            return problems.stream()
                    .map(problem -> "cannot be launched: " + problem)
                    .toList();
        }
        return BundleCheck.warnings(app, Bundles.of(app.spec(), inventory::configMap), settings).stream()
                .map(Problem::toString)
                .toList();
    }

    private List<String> patterns(App app, List<String> users) {
        AppSpec spec = app.spec();
        List<String> found = new ArrayList<>();
        BiConsumer<String, Stream<String>> ofUsers = (field, patterns) -> patterns.map(String::trim)
                .filter(pattern -> !pattern.isEmpty() && !pattern.startsWith("#"))
                .forEach(pattern ->
                        PartialMatches.ofUsers(pattern, users).ifPresent(text -> found.add(field + ": " + text)));
        ofUsers.accept(
                "spec.authorizedUsers", Stream.ofNullable(spec.authorizedUsers).flatMap(List::stream));
        ofUsers.accept(
                "spec.authorization",
                inventory.configMap(AccessRule.listName(spec)).stream()
                        .flatMap(data -> data.values().stream())
                        .flatMap(String::lines));
        ofUsers.accept("spec.editors", Stream.ofNullable(spec.editors).flatMap(List::stream));
        for (Param param : app.params()) {
            List<String> values = chosen(
                    legacy -> legacy.app().name().equals(app.name()),
                    choices -> choices.params().get(param.name()));
            Optional.ofNullable(param.regexp())
                    .flatMap(regexp -> PartialMatches.ofValues(regexp, values))
                    .ifPresent(text -> found.add("the regexp of " + param.name() + ": " + text));
        }
        return found;
    }

    private static List<String> features(App app) {
        List<String> editors = requireNonNullElse(app.spec().editors, List.of());
        return editors.isEmpty()
                ? List.of()
                : List.of("spec.editors: publishing a session as an image is missing, and /publish/ answers 501");
    }

    private List<String> chosen(Predicate<Legacy> which, Function<Choices, @Nullable String> part) {
        return legacies.stream()
                .filter(which)
                .flatMap(legacy -> Stream.ofNullable(legacy.choices()))
                .flatMap(choices -> Stream.ofNullable(part.apply(choices)))
                .toList();
    }
}
