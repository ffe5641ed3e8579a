package dev.podbroker.selkies.migrate;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Choices;
import dev.podbroker.catalog.Options;
import dev.podbroker.catalog.Param;
import dev.podbroker.crds.SessionSpec;
import dev.podbroker.identity.Caller;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.selkies.bundle.Surroundings;
import dev.podbroker.selkies.bundle.UserValues;
import dev.podbroker.selkies.migrate.Plan.Note;
import dev.podbroker.session.Admission;
import dev.podbroker.session.Session;
import dev.podbroker.session.SessionKey;
import dev.podbroker.settings.Routing;
import dev.podbroker.store.Stored;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Plans a migration. Whatever this broker already has is left as it is, so a second plan is empty. */
final class MigrationPlanner {
    static final String SETTINGS = "pod-broker-config";

    private final Inventory inventory;
    private final List<Note> notes = new ArrayList<>();
    private final List<Plan.Move> moves = new ArrayList<>();
    private final Map<SessionKey, Session> existing = new HashMap<>();
    private final Set<String> takenNames;
    private final SelkiesSettings settings;
    private final Surroundings surroundings;
    private final HomeSwitches switches;

    private MigrationPlanner(Inventory inventory) {
        this.inventory = inventory;
        this.settings = SelkiesSettings.from(inventory.configMap(SETTINGS).orElse(Map.of()));
        this.surroundings = Surroundings.offline(settings);
        this.switches = new HomeSwitches(inventory, surroundings);
        this.takenNames = inventory.configs().stream()
                .filter(config -> inventory.namespace().equals(config.metadata().getNamespace()))
                .map(Stored::name)
                .collect(Collectors.toSet());
        inventory.sessions().forEach(session -> existing.putIfAbsent(session.key(), session));
    }

    static Plan plan(Inventory inventory) {
        return new MigrationPlanner(inventory).plan();
    }

    private Plan plan() {
        List<Legacy> legacies = Legacy.find(inventory, notes::add);
        Identities identities = new Identities(inventory, legacies);
        for (Legacy legacy : legacies) {
            String id = identities.idOf(legacy.spelling().user());
            if (id.equals(legacy.spelling().id())) {
                move(legacy);
            } else {
                notes.add(Note.skipped(
                        subject(legacy),
                        legacy.spelling().user() + " has the id " + id + ", so what lies under "
                                + legacy.spelling().id() + " stays there unreached"
                                + (legacy.running() ? ", and goes on running" : "")
                                + (legacy.homes().isEmpty() ? "" : ": " + String.join(", ", legacy.homes()))));
            }
        }
        notes.addAll(new Differences(inventory, settings, surroundings, legacies).all());
        return new Plan(
                identities.pins(), List.copyOf(moves), notes.stream().distinct().toList());
    }

    private void move(Legacy legacy) {
        SessionKey key = new SessionKey(legacy.app().name(), legacy.spelling().user(), null);
        Caller caller = new Caller(key.user(), Set.of());
        String name = key.app() + "-" + legacy.spelling().id();
        Session session = existing.get(key);
        if (session == null && takenNames.contains(name)) {
            notes.add(Note.skipped(subject(legacy), "the name " + name + " is taken by another's session"));
            return;
        }
        Choices choices = session == null ? allowed(legacy, caller) : session.choices();
        for (String home : legacy.homes()) {
            choices = findHome(legacy, choices, home, session == null);
        }
        boolean adopts = legacy.running() && (session == null || (!session.wanted() && session.run() == 0));
        if (adopts) {
            Admission.ofLaunch(legacy.app(), key, caller, choices, Routing.PATH)
                    .ifPresent(refusal -> notes.add(Note.differs(
                            subject(legacy),
                            "its pod goes on running, and is not reached until this is put right and the session is launched: "
                                    + refusal.cause().message())));
        }
        if (session == null || adopts) {
            SessionSpec spec = new SessionSpec();
            spec.appName = key.app();
            spec.user = key.user().address();
            spec.state = adopts ? SessionSpec.State.RUNNING : SessionSpec.State.STOPPED;
            spec.run = adopts ? Long.valueOf(1) : null;
            choices.writeTo(spec);
            moves.add(new Plan.Move(
                    name, spec, session == null ? null : session.stored().metadata()));
        }
    }

    /** The saved choices, less those that would block a launch here. */
    private Choices allowed(Legacy legacy, Caller caller) {
        App app = legacy.app();
        Choices saved = requireNonNullElse(legacy.choices(), Choices.NONE);
        Map<String, String> params = new TreeMap<>(saved.params());
        params.values().removeIf(String::isEmpty);
        Options.objections(app, caller, new Choices(saved.nodeTier(), saved.imageRepo(), saved.imageTag(), params))
                .forEach(refusal -> notes.add(Note.skipped(
                        subject(legacy),
                        "the choice of " + refusal.field() + ": "
                                + refusal.cause().message())));
        for (Param param : app.params()) {
            String value = params.getOrDefault(param.name(), param.defaultValue());
            UserValues.objection(value)
                    .filter(why -> !value.equals(param.defaultValue()))
                    .ifPresent(why -> {
                        params.remove(param.name());
                        notes.add(Note.skipped(
                                subject(legacy), "the choice of params." + param.name() + ": it " + why + "."));
                    });
        }
        return new Choices(saved.nodeTier(), saved.imageRepo(), saved.imageTag(), params).stillAllowed(app, caller);
    }

    private Choices findHome(Legacy legacy, Choices choices, String home, boolean mayChange) {
        String path = legacy.spelling().namespace() + "/" + home;
        if (switches.mounts(legacy, choices, home)) {
            notes.add(new Note(Plan.Topic.HOME, subject(legacy), path));
            return choices;
        }
        Optional<Choices> flipped = switches.toMount(legacy, choices, home).filter(found -> mayChange);
        notes.add(flipped.map(
                        found -> new Note(Plan.Topic.HOME, subject(legacy), path + ", by setting " + found.params()))
                .orElseGet(() -> Note.differs(
                        subject(legacy), path + " is kept, but is not mounted under the session's options")));
        return flipped.map(found -> found.over(choices)).orElse(choices);
    }

    private static String subject(Legacy legacy) {
        return legacy.app().name() + " of " + legacy.spelling().text();
    }
}
