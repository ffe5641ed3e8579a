package dev.podbroker.selkies.images;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.podbroker.catalog.ImageRules;
import dev.podbroker.selkies.images.Conversation.Answer;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Lists a repository's tags by the OCI distribution API. */
public final class Registries {
    private static final Duration LONGEST_REQUEST = Duration.ofSeconds(20);
    private static final Duration LONGEST_LISTING = Duration.ofMinutes(1);
    private static final int PAGE_SIZE = 1000;
    private static final int MOST_PAGES = 100;
    private static final int MOST_TAGS = 20_000;
    private static final Pattern NEXT = Pattern.compile("(?i)<([^>]*)>[^<]*;\\s*rel=\"?next\\b");

    private final Transport transport;
    private final Supplier<List<String>> pullSecrets;
    private final List<String> plainHttp;
    private final Clock clock;

    /** The tags that were read, and whether the registry has no more. */
    record Found(Set<String> tags, boolean complete) {}

    /** The pull secrets are given as their {@code .dockerconfigjson}. */
    public Registries(Supplier<List<String>> pullSecrets, List<String> plainHttp, Clock clock) {
        this(new HttpTransport(LONGEST_REQUEST, null), pullSecrets, plainHttp, clock);
    }

    Registries(Transport transport, Supplier<List<String>> pullSecrets, List<String> plainHttp, Clock clock) {
        this.transport = transport;
        this.pullSecrets = pullSecrets;
        this.plainHttp = plainHttp;
        this.clock = clock;
    }

    /**
     * Tries each login in turn, and last none. Blocks.
     *
     * @param vouched whether an admin has named the registry
     * @throws RegistryException unless every page has been read, up to the limits
     */
    Found list(Repository repository, boolean vouched) {
        Reach reach = new Reach(repository.registry(), vouched, plainHttp);
        Instant deadline = clock.instant().plus(LONGEST_LISTING);
        Runnable inTime = () -> {
            if (clock.instant().isAfter(deadline)) {
                throw new RegistryException("the listing took more than " + LONGEST_LISTING.toSeconds() + " s");
            }
        };
        List<Login> logins = Login.forRepository(repository, pullSecrets.get());
        URI first = reach.root().resolve("/v2/" + repository.path() + "/tags/list?n=" + PAGE_SIZE);
        RegistryException firstFailure = null;
        for (int i = 0; ; i++) {
            Login login = i < logins.size() ? logins.get(i) : null;
            try {
                return pages(new Conversation(transport, reach, repository, login, inTime), first);
            } catch (RegistryException e) {
                firstFailure = firstFailure == null || !e.denied() ? e : firstFailure;
                if (login == null || !e.denied()) {
                    throw firstFailure;
                }
            }
        }
    }

    private static Found pages(Conversation conversation, URI first) {
        Set<String> tags = new HashSet<>();
        URI url = first;
        for (int page = 0; page < MOST_PAGES; page++) {
            Answer answer = conversation.get(url);
            JsonNode listed = answer.json().path("tags");
            // A repository whose last tag has been deleted gives null.
            if (!listed.isArray() && !listed.isNull()) {
                throw new RegistryException(answer.url().getHost() + " did not answer with a list of tags");
            }
            for (JsonNode tag : listed) {
                if (tags.size() == MOST_TAGS) {
                    return new Found(tags, false);
                }
                if (tag.isString() && ImageRules.isTag(tag.asString())) {
                    tags.add(tag.asString());
                }
            }
            Matcher next =
                    NEXT.matcher(String.join(",", answer.reply().headers().getAll("Link")));
            if (!next.find()) {
                return new Found(tags, true);
            }
            url = answer.resolve(next.group(1));
        }
        return new Found(tags, false);
    }
}
