package dev.podbroker.selkies.bundle;

import dev.podbroker.selkies.template.Template;
import org.jspecify.annotations.Nullable;

/** One key of a bundle's ConfigMap. A template is parsed once, when it is first needed. */
final class BundleFile {
    static final String TEMPLATE_SUFFIX = ".tmpl";

    private final String configMap;
    private final String key;
    private final String text;
    private volatile @Nullable Template parsed;

    BundleFile(String configMap, String key, String text) {
        this.configMap = configMap;
        this.key = key;
        this.text = text;
    }

    String key() {
        return key;
    }

    String text() {
        return text;
    }

    /** The name in messages. */
    String path() {
        return configMap + "/" + key;
    }

    /** The name in a template's lists of files. */
    String renderedName() {
        return isTemplate() ? key.substring(0, key.length() - TEMPLATE_SUFFIX.length()) : key;
    }

    boolean isTemplate() {
        return key.endsWith(TEMPLATE_SUFFIX);
    }

    Template template() {
        Template known = parsed;
        if (known == null) {
            known = Template.parse(path(), text);
            parsed = known;
        }
        return known;
    }
}
