package dev.podbroker.selkies.template;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The context of these tests, which has a value of each kind that Selkies' has. */
final class Sample {
    static final Struct CONTEXT = Struct.named("main.Context")
            .with("App", "desk")
            .with("Blank", "")
            .with("Editable", true)
            .with("Count", 3)
            .with("Params", Map.of("b", "2", "a", "1", "B", "false", "é", ""))
            .with("NoParams", Map.of())
            .with("Names", List.of("x", "y", "z"))
            .with("NoNames", List.of())
            .with("Env", List.of(variable("A", "1"), variable("B", "two")))
            .with("Loose", loose())
            .with(
                    "Requests",
                    Pointer.to(Struct.named("main.Resources")
                            .with("CPU", "cpu,omitempty", 1.0)
                            .with("Memory", "memory,omitempty", "2Gi")
                            .with("EphemeralStorage", "ephemeral-storage,omitempty", null)
                            .build()))
            .with("Limits", Pointer.NIL)
            .with("Replicas", Pointer.to(0))
            .build();

    private Sample() {}

    static String render(String source) {
        return Template.parse("t.tmpl", source).render(CONTEXT);
    }

    private static Struct variable(String name, String value) {
        return Struct.named("main.Variable")
                .with("Name", name)
                .with("Value", value)
                .build();
    }

    private static Map<String, Object> loose() {
        Map<String, Object> loose = new HashMap<>(Map.of("n", 1, "inner", Map.of("k", "v")));
        loose.put("none", null);
        return loose;
    }
}
