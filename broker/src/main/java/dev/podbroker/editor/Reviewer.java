package dev.podbroker.editor;

import static java.util.Objects.requireNonNull;

import dev.podbroker.appfile.AppDocument;
import dev.podbroker.appfile.AppText;
import dev.podbroker.appfile.Finding;
import dev.podbroker.catalog.Cause;
import dev.podbroker.catalog.Problem;
import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.identity.User;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Judges an editor's text: as it is typed, and again in the controller before it is stored. */
public final class Reviewer {
    /** More would not be read. Errors come before warnings when some must be left out. */
    private static final int MOST_FINDINGS = 100;

    private final Rehearsal rehearsal;
    private final Predicate<String> isManaged;

    /** An app that is managed already is shown read-only, and its marks are no fault of the text. */
    public Reviewer(Rehearsal rehearsal, Predicate<String> isManaged) {
        this.isManaged = isManaged;
        this.rehearsal = rehearsal;
    }

    /** Takes the name of the app that is being edited, or null for a new one. */
    public Review review(String yaml, @Nullable String name, User editor) {
        AppText text = AppText.read(yaml);
        AppDocument app = text.app();
        List<Finding> findings = findings(text, name);
        List<Review.Remark> remarks = findings.stream().map(Review.Remark::of).toList();
        if (app == null || findings.stream().anyMatch(Finding::isError)) {
            return new Review(false, app == null ? null : app.name(), remarks, List.of(), null);
        }
        try {
            return new Review(true, app.name(), remarks, rehearsal.objects(app, editor), null);
        } catch (RefusedException e) {
            return new Review(true, app.name(), remarks, List.of(), e.getMessage());
        }
    }

    /** Throws a {@link RefusedException} with the first error, if there is one */
    AppDocument accept(String yaml, @Nullable String name) {
        AppText text = AppText.read(yaml);
        findings(text, name).stream().filter(Finding::isError).findFirst().ifPresent(error -> {
            String message = (error.line() > 0 ? "Line " + error.line() + ": " : "")
                    + (error.field().isEmpty() ? "" : error.field() + ": ")
                    + error.message();
            throw new RefusedException(new Refusal(Refusal.Kind.INVALID, new Cause("InvalidApp", message), "yaml"));
        });
        return requireNonNull(text.app());
    }

    private List<Finding> findings(AppText text, @Nullable String name) {
        List<Finding> findings = new ArrayList<>(text.findings());
        AppDocument app = text.app();
        if (app != null) {
            findings.addAll(rehearsal.findings(app));
            problems(app, name).forEach(problem -> findings.add(app.locate(problem, Finding.Severity.ERROR)));
        }
        return findings.stream()
                .distinct()
                .sorted(Comparator.comparing(Finding::severity))
                .limit(MOST_FINDINGS)
                .sorted(Comparator.comparingInt(Finding::line))
                .toList();
    }

    private List<Problem> problems(AppDocument app, @Nullable String name) {
        List<Problem> problems = new ArrayList<>();
        if (name != null && !name.equals(app.name())) {
            problems.add(new Problem(
                    "metadata.name", "must stay " + name + ", as homes go by it; register a new app for another name"));
        }
        Manager.of(app.stored().metadata())
                .filter(manager -> name == null || !isManaged.test(name))
                .ifPresent(manager -> problems.add(new Problem(
                        manager.field(),
                        "marks the app as managed by " + manager.tool() + ", so the editor cannot save it")));
        return problems;
    }
}
