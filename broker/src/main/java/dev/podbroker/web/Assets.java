package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.store.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.http.CacheControl;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Serves styles and scripts from memory, under a folder named by their digest. They may be cached for ever, since an
 * upgrade that changes one changes the folder.
 */
@Controller
final class Assets {
    static final String PATH = "/_broker/assets/";

    private static final String HTMX = "META-INF/resources/webjars/htmx.org/2.0.10/dist/htmx.min.js";

    private final Map<String, byte[]> files = new TreeMap<>();
    private final String version;

    Assets() throws IOException {
        for (Resource file : new PathMatchingResourcePatternResolver().getResources("classpath*:assets/*.*")) {
            files.put(Objects.requireNonNull(file.getFilename()), file.getContentAsByteArray());
        }
        files.put("htmx.min.js", new ClassPathResource(HTMX).getContentAsByteArray());
        version = Json.digest(files);
    }

    String folder() {
        return PATH + version + "/";
    }

    @GetMapping(PATH + "{asked}/{name}")
    Mono<Void> serve(@PathVariable String asked, @PathVariable String name, ServerWebExchange exchange) {
        byte[] content = files.get(name);
        if (content == null) {
            throw Failure.notFound();
        }
        // During a rolling upgrade, another release's page may ask. It gets ours, but must not keep it under that name.
        if (asked.equals(version)) {
            exchange.getResponse()
                    .getHeaders()
                    .setCacheControl(CacheControl.maxAge(Duration.ofDays(365)).immutable());
        }
        return Replies.send(exchange, 200, typeOf(name), content);
    }

    private static MediaType typeOf(String name) {
        if (name.endsWith(".svg")) {
            return new MediaType("image", "svg+xml");
        }
        return new MediaType("text", name.endsWith(".css") ? "css" : "javascript", UTF_8);
    }
}
