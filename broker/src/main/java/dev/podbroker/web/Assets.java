package dev.podbroker.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.settings.BrandSettings;
import dev.podbroker.settings.BrokerSettings;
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

    /** A drawing may style itself. Opened as a page, it can run and load nothing. */
    private static final String PICTURE_POLICY =
            "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

    private static final String OUR_LOGO = "logo.svg";

    private final Map<String, byte[]> files = new TreeMap<>();
    private final String version;
    private final Brand brand;

    /** What the frame shows of whose pages these are. The logo is the name of an asset. */
    record Brand(String title, String logo, boolean coloured) {}

    Assets(BrokerSettings settings) throws IOException {
        for (Resource file : new PathMatchingResourcePatternResolver().getResources("classpath*:assets/*.*")) {
            files.put(Objects.requireNonNull(file.getFilename()), file.getContentAsByteArray());
        }
        files.put("htmx.min.js", new ClassPathResource(HTMX).getContentAsByteArray());
        brand = addBrand(settings.brand());
        version = Json.digest(files);
    }

    private Brand addBrand(BrandSettings settings) {
        if (settings.color() != null) {
            Palette palette = Palette.of(settings.color());
            files.put("brand.css", palette.css().getBytes(UTF_8));
            files.computeIfPresent(
                    OUR_LOGO,
                    (name, drawing) -> new String(drawing, UTF_8)
                            .replace("\"#fff\"", '"' + Palette.hex(palette.onAccent()) + '"')
                            .replace("#4f46e5", Palette.hex(palette.accent()))
                            .getBytes(UTF_8));
        }
        String logo = OUR_LOGO;
        if (settings.logo() != null) {
            byte[] content = Logo.read(settings.logo());
            logo = Logo.fileName(content);
            files.put(logo, content);
        }
        return new Brand(settings.title(), logo, settings.color() != null);
    }

    Brand brand() {
        return brand;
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
        if (name.endsWith(".svg")) {
            exchange.getResponse().getHeaders().set("Content-Security-Policy", PICTURE_POLICY);
        }
        return Replies.send(exchange, 200, typeOf(name), content);
    }

    private static MediaType typeOf(String name) {
        return switch (name.substring(name.lastIndexOf('.') + 1)) {
            case "svg" -> new MediaType("image", "svg+xml");
            case "png" -> MediaType.IMAGE_PNG;
            case "jpg" -> MediaType.IMAGE_JPEG;
            case "css" -> new MediaType("text", "css", UTF_8);
            default -> new MediaType("text", "javascript", UTF_8);
        };
    }
}
