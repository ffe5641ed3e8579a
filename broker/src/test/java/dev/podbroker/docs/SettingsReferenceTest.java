package dev.podbroker.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.settings.BrokerSettings;
import java.io.IOException;
import java.lang.reflect.Parameter;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.ResolvableType;

/**
 * Holds the tables of docs/settings.md against the settings' classes. In a row's first cell, {@code --x} stands for
 * {@code broker.x}, and {@code .y} for a sibling of the name before it.
 */
class SettingsReferenceTest {
    private static final Pattern CODE = Pattern.compile("`([^`]+)`");

    /** The default that each setting declares, which is empty if it has none. */
    private final Map<String, String> declared = declared();

    /** The cell with each setting's default. The code gives a zero time without its unit. */
    private final Map<String, String> documented = new TreeMap<>();

    SettingsReferenceTest() throws IOException {
        Files.readAllLines(Page.ROOT.resolve("docs/settings.md")).stream()
                .filter(line -> line.matches("\\| `(--|broker\\.).*"))
                .forEach(this::document);
    }

    @Test
    void everySettingHasARow() {
        assertThat(declared.keySet().stream()
                        .filter(name -> !documented.containsKey(name))
                        .toList())
                .as("Add a row to docs/settings.md for each: | `NAME` | `DEFAULT` | Meaning |")
                .isEmpty();
    }

    @Test
    void everyRowIsOfASetting() {
        assertThat(documented).isNotEmpty();
        assertThat(documented.keySet().stream()
                        .filter(name -> !declared.containsKey(name))
                        .toList())
                .as("BrokerSettings has none of these. Rename or remove them in docs/settings.md")
                .isEmpty();
    }

    @Test
    void everyDefaultIsTheOneInTheCode() {
        assertThat(declared.entrySet().stream()
                        .filter(setting -> !setting.getValue().isEmpty() && documented.containsKey(setting.getKey()))
                        .filter(setting ->
                                !literals(documented.get(setting.getKey())).contains(setting.getValue()))
                        .toList())
                .as("In docs/settings.md, give each of these defaults in backticks")
                .isEmpty();
    }

    static Map<String, String> declared() {
        Map<String, String> declared = new TreeMap<>();
        declare("broker", BrokerSettings.class, declared);
        // The command decides it, and it cannot be set.
        declared.remove("broker.mode");
        return declared;
    }

    private static void declare(String prefix, Class<?> settings, Map<String, String> declared) {
        for (Parameter setting : BeanUtils.getResolvableConstructor(settings).getParameters()) {
            String name =
                    prefix + "." + setting.getName().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
            Class<?> item = ResolvableType.forType(setting.getParameterizedType())
                    .asCollection()
                    .getGeneric(0)
                    .toClass();
            DefaultValue usual = setting.getAnnotation(DefaultValue.class);
            if (setting.getType().isRecord()) {
                declare(name, setting.getType(), declared);
            } else if (item.isRecord()) {
                declare(name + "[N]", item, declared);
            } else {
                declared.put(name, usual == null ? "" : String.join(",", usual.value()));
            }
        }
    }

    private void document(String row) {
        String[] cells = row.split("\\|", -1);
        String name = "";
        for (String written : literals(cells[1])) {
            name = written.startsWith(".")
                    ? name.substring(0, name.lastIndexOf('.')) + written
                    : written.replaceFirst("^--", "broker.");
            // A map's key is written as <key> or KEY.
            String setting = name.replace("[n]", "[N]").replaceFirst("\\.(<.+>|[A-Z]+)$", "");
            assertThat(documented.put(setting, cells[2].replace("`0s`", "`0`")))
                    .as("%s has two rows in docs/settings.md. Remove one", setting)
                    .isNull();
        }
    }

    private static List<String> literals(String cell) {
        return CODE.matcher(cell)
                .results()
                .map((MatchResult match) -> match.group(1))
                .toList();
    }
}
