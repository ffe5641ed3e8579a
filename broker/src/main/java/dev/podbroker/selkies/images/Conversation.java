package dev.podbroker.selkies.images;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.podbroker.selkies.images.Transport.Reply;
import dev.podbroker.store.Json;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.net.InetAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The requests of one listing under one login. The login goes to the registry and its token service, and nowhere else. */
final class Conversation {
    private static final int MOST_REDIRECTS = 5;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Pattern PARAMETER = Pattern.compile("(\\w+)=(?:\"([^\"]*)\"|([^,\\s]*))");
    private static final Pattern TOKEN = Pattern.compile("[!-~]+");

    private final Transport transport;
    private final Reach reach;
    private final Repository repository;
    private final @Nullable Login login;
    private final Runnable beforeRequest;
    /** What each origin has asked for, and been given. */
    private final Map<String, String> authorizations = new HashMap<>();

    /** A reply, and the URL that gave it in the end. */
    record Answer(URI url, Reply reply) {
        JsonNode json() {
            try {
                return Json.parse(reply.body(), JsonNode.class);
            } catch (JacksonException e) {
                throw new RegistryException(url.getHost() + " did not answer with JSON");
            }
        }

        URI resolve(String reference) {
            try {
                // URI.resolve would drop the last segment before a bare query.
                return url.resolve(reference.startsWith("?") ? url.getRawPath() + reference : reference);
            } catch (IllegalArgumentException e) {
                throw new RegistryException(url.getHost() + " names an address that is not a URL");
            }
        }
    }

    Conversation(
            Transport transport, Reach reach, Repository repository, @Nullable Login login, Runnable beforeRequest) {
        this.transport = transport;
        this.reach = reach;
        this.repository = repository;
        this.login = login;
        this.beforeRequest = beforeRequest;
    }

    /** Answers one challenge on the way, which also renews a token that expires between pages. */
    Answer get(URI url) {
        Answer answer = follow(url, authorizations);
        if (answer.reply().status() == 401) {
            authorizations.put(origin(answer.url()), meet(answer));
            answer = follow(answer.url(), authorizations);
        }
        return successful(answer);
    }

    private String meet(Answer challenged) {
        Login own = origin(challenged.url()).equals(origin(reach.root())) ? login : null;
        List<String> challenges = challenged.reply().headers().getAll(HttpHeaderNames.WWW_AUTHENTICATE);
        for (String challenge : challenges) {
            if (challenge.toLowerCase(Locale.ROOT).startsWith("bearer ")) {
                return "Bearer " + token(tokenUrl(challenged, challenge), own);
            }
        }
        if (own == null) {
            throw denied(challenged);
        }
        return own.header();
    }

    /** The scope is ours and not the challenge's, so the token is good for reading this repository only. */
    private URI tokenUrl(Answer challenged, String challenge) {
        Map<String, String> parameters = new HashMap<>();
        for (Matcher each = PARAMETER.matcher(challenge); each.find(); ) {
            parameters.putIfAbsent(
                    each.group(1).toLowerCase(Locale.ROOT), each.group(2) == null ? each.group(3) : each.group(2));
        }
        String realm = parameters.get("realm");
        if (realm == null) {
            throw new RegistryException(challenged.url().getHost() + " wants a token, but names no service for it");
        }
        String service = parameters.get("service");
        return challenged.resolve(realm
                + (realm.contains("?") ? "&" : "?")
                + (service == null ? "" : "service=" + URLEncoder.encode(service, UTF_8) + "&")
                + "scope=" + URLEncoder.encode("repository:" + repository.path() + ":pull", UTF_8));
    }

    private String token(URI url, @Nullable Login own) {
        reach.check(url);
        JsonNode issued = successful(follow(url, own == null ? Map.of() : Map.of(origin(url), own.header())))
                .json();
        return Stream.of("token", "access_token")
                .map(field -> issued.path(field).asString(""))
                .filter(TOKEN::matches)
                .findFirst()
                .orElseThrow(() -> new RegistryException(url.getHost() + " issued no token"));
    }

    private Answer follow(URI first, Map<String, String> byOrigin) {
        URI url = first;
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            beforeRequest.run();
            reach.check(url);
            InetAddress address = transport.resolve(url.getHost());
            reach.check(url, address);
            Answer answer = new Answer(url, transport.get(url, address, byOrigin.get(origin(url))));
            String location = answer.reply().headers().get(HttpHeaderNames.LOCATION);
            if (location == null || !REDIRECTS.contains(answer.reply().status())) {
                return answer;
            }
            url = answer.resolve(location);
        }
        throw new RegistryException(first.getHost() + " redirects more than " + MOST_REDIRECTS + " times");
    }

    private Answer successful(Answer answer) {
        int status = answer.reply().status();
        if (status == 401 || status == 403) {
            throw denied(answer);
        } else if (status != 200) {
            // Some registries hide what a login may not read.
            throw new RegistryException(answer.url().getHost() + " answered with status " + status, status == 404);
        }
        return answer;
    }

    private RegistryException denied(Answer answer) {
        return new RegistryException(
                answer.url().getHost()
                        + (login == null
                                ? " wants a login, and no pull secret has one for " + repository.registry()
                                : " refused the login of the pull secret"),
                true);
    }

    private static String origin(URI url) {
        int usualPort = "https".equals(url.getScheme()) ? 443 : 80;
        return (url.getScheme() + "://" + url.getHost() + ":" + (url.getPort() < 0 ? usualPort : url.getPort()))
                .toLowerCase(Locale.ROOT);
    }
}
