package dev.podbroker.appfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Pattern;
import dev.podbroker.catalog.Problem;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the API server asks of any object's labels and annotations. */
final class MetadataRules {
    private static final String WORD = "[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?";
    private static final String WORD_RULE = "at most 63 letters, digits and inner - _ .";
    private static final Pattern KEY = Pattern.compile("([a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?/)?" + WORD);
    private static final Pattern LABEL_VALUE = Pattern.compile("(" + WORD + ")?");
    private static final int MAX_ANNOTATION_KIBIBYTES = 256;

    private MetadataRules() {}

    static List<Problem> check(ObjectMeta metadata) {
        List<Problem> problems = new ArrayList<>();
        metadata.getLabels().forEach((key, value) -> {
            if (!KEY.matches(key)) {
                problems.add(badKey("metadata.labels." + key));
            }
            if (!LABEL_VALUE.matches(value)) {
                problems.add(new Problem("metadata.labels." + key, "a label's value is " + WORD_RULE));
            }
        });
        long bytes = 0;
        for (Map.Entry<String, String> annotation : metadata.getAnnotations().entrySet()) {
            if (!KEY.matches(annotation.getKey().toLowerCase(Locale.ROOT))) {
                problems.add(badKey("metadata.annotations." + annotation.getKey()));
            }
            bytes += (annotation.getKey() + annotation.getValue()).getBytes(UTF_8).length;
        }
        if (bytes > MAX_ANNOTATION_KIBIBYTES * 1024L) {
            problems.add(new Problem("metadata.annotations", "hold more than " + MAX_ANNOTATION_KIBIBYTES + " KiB"));
        }
        return problems;
    }

    private static Problem badKey(String field) {
        return new Problem(field, "a key is an optional domain and /, then " + WORD_RULE);
    }
}
