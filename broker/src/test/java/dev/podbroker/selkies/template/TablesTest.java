package dev.podbroker.selkies.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Pattern;
import dev.podbroker.store.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs tables whose rows are a template, an arrow, and the result as JSON or the word {@code error}. */
class TablesTest {
    private static final String ARROW = " ⇒ ";

    @Test
    void theLanguageGivesWhatGoGives() throws IOException {
        check("go.txt");
    }

    @Test
    void sprigsFunctionsAndSelkiesQuirksHold() throws IOException {
        check("sprig.txt");
    }

    @Test
    void everyFunctionIsTestedAndDocumented() throws IOException {
        String tables = String.join("\n", rows("go.txt")) + String.join("\n", rows("sprig.txt"));
        String page = Files.readString(Path.of(System.getProperty("podbroker.root"), "docs/templates.md"));

        assertThat(Functions.ALL.names()).allSatisfy(name -> {
            assertThat(Pattern.compile("[{(| ]" + name + "[ })]")
                            .matcher(tables)
                            .find())
                    .as(name)
                    .isTrue();
            assertThat(page.contains("`" + name + "`")).as(name).isTrue();
        });
    }

    private static void check(String table) throws IOException {
        List<String> rows = rows(table);
        List<String> wrong = new ArrayList<>();
        for (String row : rows) {
            String source = row.substring(0, row.indexOf(ARROW)).replace('⏎', '\n');
            String result = row.substring(row.indexOf(ARROW) + ARROW.length());
            try {
                String text = Sample.render(source);
                if (result.equals("error") || !text.equals(Json.parse(result, String.class))) {
                    wrong.add(row + " but gave " + Json.text(text));
                }
            } catch (TemplateException e) {
                if (!result.equals("error")) {
                    wrong.add(row + " but failed with " + e.getMessage());
                }
            }
        }
        assertThat(rows).isNotEmpty();
        assertThat(String.join("\n", wrong)).isEmpty();
    }

    static List<String> rows(String table) throws IOException {
        try (InputStream in = TablesTest.class.getResourceAsStream("/templates/" + table)) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.contains(ARROW))
                    .toList();
        }
    }
}
