package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import dev.podbroker.catalog.Refusal.Kind;
import dev.podbroker.crds.AppSpec.WritableField;
import dev.podbroker.crds.ImageTags;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which images a user may pick. What the registry holds is read from the app's status. */
public final class ImageRules {
    /** The message of a listing that worked, but is not complete. */
    public static final String MORE_TAGS = "the repository has more tags than are shown";

    private static final int LONGEST_REPOSITORY = 255;
    private static final String LABEL = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?";
    private static final String PART = "[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*";
    private static final Pattern REPOSITORY =
            Pattern.compile("(?:" + LABEL + "(?:\\." + LABEL + ")*(?::[0-9]{1,5})?/)?" + PART + "(?:/" + PART + ")*");

    private ImageRules() {}

    /** The known tags of the repository that the choices lead to, the highest first. */
    public static List<String> tags(App app, Choices choices) {
        return listing(app, repository(app, choices))
                .map(listing -> listing.tags)
                .orElse(List.of());
    }

    /** Whether {@link #tags} are all that there are, so that any other is refused. */
    public static boolean knowsAllTags(App app, Choices choices) {
        return listing(app, repository(app, choices))
                .filter(listing -> Boolean.TRUE.equals(listing.complete))
                .isPresent();
    }

    public static Optional<ImageTags> listing(App app, String repository) {
        return Stream.ofNullable(app.stored().status())
                .flatMap(status -> Stream.ofNullable(status.images))
                .flatMap(List::stream)
                .filter(listing -> repository.equals(listing.repository))
                .findFirst();
    }

    /** Why the app's own repository could not be listed. Users name the others, so those say nothing of the app. */
    public static Optional<Cause> whyNotListed(App app) {
        return listing(app, ownRepository(app))
                .filter(listing -> listing.message != null && !listing.message.equals(MORE_TAGS))
                .map(listing -> new Cause(
                        "TagsNotListed",
                        "The tags of " + listing.repository + " cannot be listed: " + listing.message));
    }

    public static String repository(App app, Choices choices) {
        return requireNonNullElse(choices.imageRepo(), ownRepository(app));
    }

    public static String ownRepository(App app) {
        return requireNonNullElse(app.spec().defaultRepo, "");
    }

    /** An app that writes a version into its repository has pinned its image. */
    public static boolean mayChange(App app, WritableField field) {
        return app.mayChange(field) && !Options.namesVersion(ownRepository(app));
    }

    /** Whether the text names a repository and nothing more, by the grammar of image references. */
    public static boolean isRepository(String text) {
        return text.length() <= LONGEST_REPOSITORY && REPOSITORY.matches(text);
    }

    public static boolean isTag(String text) {
        return AppRules.isTag(text) && !isDigest(text);
    }

    /** Why the user may not have this repository. */
    public static Optional<Refusal> repositoryObjection(App app, String repository) {
        if (repository.equals(ownRepository(app))) {
            return Optional.empty();
        }
        if (!mayChange(app, WritableField.IMAGE_REPO)) {
            return Optional.of(Options.locked("imageRepo", "the image's repository"));
        }
        if (!isRepository(repository) || !app.allowsRepository(repository)) {
            return Optional.of(new Refusal(
                    Kind.FORBIDDEN,
                    new Cause("OptionNotWritable", "That is not one of the image repositories that users may pick."),
                    "imageRepo"));
        }
        return Optional.empty();
    }

    /**
     * Why a saved image cannot be had, if that is only because its registry has dropped the tag. Another version may not
     * suit the files in the user's home, so it is for them to pick one.
     */
    public static Optional<Cause> whyGone(App app, Choices saved) {
        return objections(app, saved).stream()
                .filter(refusal -> refusal.equals(unlisted(tagOf(app, saved))))
                .findFirst()
                .map(refusal -> new Cause(
                        "ImageGone",
                        "The registry no longer lists the tag " + tagOf(app, saved)
                                + ", which this session is set to run. Pick another in its options."));
    }

    static List<Refusal> objections(App app, Choices choices) {
        List<Refusal> objections = new ArrayList<>();
        String repository = repository(app, choices);
        repositoryObjection(app, repository).ifPresent(objections::add);
        String tag = choices.imageTag();
        boolean otherTag = tag != null && !tag.equals(app.spec().defaultTag);
        if (otherTag && !mayChange(app, WritableField.IMAGE_TAG)) {
            objections.add(Options.locked("imageTag", "the image's tag"));
        } else if (otherTag && tag != null && !AppRules.isTag(tag)) {
            objections.add(Options.invalid("imageTag", "That is not an image tag."));
        } else if (otherTag && tag != null && isDigest(tag) && app.spec().bundle != null) {
            // A bundle writes the tag after a colon of its own.
            objections.add(Options.invalid("imageTag", "This app takes a tag, and not a digest."));
        }
        if (objections.isEmpty() && (otherTag || !repository.equals(ownRepository(app)))) {
            String wanted = tagOf(app, choices);
            if (knowsAllTags(app, choices)
                    && !isDigest(wanted)
                    && !tags(app, choices).contains(wanted)) {
                objections.add(unlisted(wanted));
            }
        }
        return objections;
    }

    public static String tagOf(App app, Choices choices) {
        return requireNonNullElse(choices.imageTag(), requireNonNullElse(app.spec().defaultTag, "latest"));
    }

    private static Refusal unlisted(String tag) {
        return Options.invalid(
                "imageTag", "The registry lists no tag " + tag + ". One that was just pushed shows shortly.");
    }

    private static boolean isDigest(String tag) {
        return tag.startsWith("sha256:");
    }
}
