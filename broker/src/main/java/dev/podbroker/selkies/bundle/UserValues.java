package dev.podbroker.selkies.bundle;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.podbroker.catalog.Param;
import dev.podbroker.crds.AppSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps users' text from becoming YAML. Templates paste it unescaped, inside any quotes or none, so whatever has a meaning
 * in one of those places is refused. Commas and apostrophes are too common for that: a value with one is an atom, which
 * the reader lets stand only inside one scalar.
 */
public final class UserValues {
    private static final int LONGEST = 1024;
    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\p{Cs}\\x{FEFF}\\x{FFFE}\\x{FFFF}]");

    /** {@code $(} would have Kubernetes expand one of the container's variables. */
    private static final Pattern ANYWHERE = Pattern.compile("[\"\\\\`{}\\[\\]]|: |:$| #|\\$\\(");

    private static final Pattern AT_START = Pattern.compile("^(?:[ !#%&'*,>?@|:]|-(?: |$)|---|\\.\\.\\.|<<$)");
    private static final Pattern AFTER_SEPARATOR = Pattern.compile("[,'] *[!#&*?|>:]");
    private static final Pattern REPOSITORY = Pattern.compile("[A-Za-z0-9]([-_.:/@A-Za-z0-9]{0,253}[A-Za-z0-9])?");
    private static final Pattern TAG = Pattern.compile("[A-Za-z0-9_][-_.A-Za-z0-9]{0,127}");

    private UserValues() {}

    /** Why a user may not give this text to a bundle, as the end of a sentence. */
    public static Optional<String> objection(String value) {
        if (value.length() > LONGEST || UNSEEN.matcher(value).find()) {
            return Optional.of("must be one line of at most " + LONGEST + " characters");
        }
        return find(ANYWHERE, value)
                .or(() -> find(AFTER_SEPARATOR, value))
                .map(found -> "may not hold '" + found + "'")
                .or(() -> find(AT_START, value).map(found -> "may not start with '" + found + "'"));
    }

    /** As {@link #objection}, for an address or a username, of which bundles also make folder names. */
    public static Optional<String> objectionToName(String name) {
        return objection(name)
                .or(() -> Optional.of("may not hold '/' or be only dots")
                        .filter(why -> name.contains("/") || name.equals(".") || name.equals("..")));
    }

    /**
     * Judges all that came from the user. The app's own defaults are the admin's.
     *
     * @return the atoms
     * @throws BundleException for the first value that is refused
     */
    static Set<String> check(TemplateContext context) {
        AppSpec spec = context.app().spec();
        TemplateContext.Configuration chosen = context.configuration();
        List<String> values = new ArrayList<>(
                List.of(context.tenant().user(), context.tenant().username()));
        values.forEach(name -> refuse("The user's name", objectionToName(name)));
        refuse("The image's repository", form(chosen.imageRepo(), spec.defaultRepo, REPOSITORY));
        refuse("The image's tag", form(chosen.imageTag(), spec.defaultTag, TAG));
        context.tenant().tags().forEach(tag -> refuse("A tag of the repository", form(tag, null, TAG)));
        chosen.userParams().forEach((name, value) -> {
            Optional<Param> param = context.app().params().stream()
                    .filter(each -> each.name().equals(name))
                    .findFirst();
            if (param.filter(each -> each.defaultValue().equals(value)).isEmpty()) {
                refuse(
                        "The option " + name,
                        param.flatMap(each -> each.objection(value)).or(() -> objection(value)));
                values.add(value);
            }
        });
        return values.stream()
                .filter(value -> value.contains(",") || value.contains("'"))
                .collect(Collectors.toSet());
    }

    private static Optional<String> form(String value, @Nullable String usual, Pattern form) {
        return value.isEmpty() || value.equals(usual) || form.matches(value)
                ? Optional.empty()
                : Optional.of("is malformed");
    }

    private static Optional<String> find(Pattern pattern, String value) {
        Matcher matcher = pattern.matcher(value);
        return matcher.find() ? Optional.of(matcher.group()) : Optional.empty();
    }

    private static void refuse(String what, Optional<String> objection) {
        if (objection.isPresent()) {
            throw BundleException.refused(what + " " + objection.get() + ".");
        }
    }
}
