package dev.podbroker.settings;

import static dev.podbroker.settings.SettingsException.require;

import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Which admins may register and edit apps in the console, which amounts to running any pod.
 *
 * @param allowPathRouting under path routing, any app that an editor opens could use their right
 */
public record EditorSettings(
        @DefaultValue List<String> users,
        @DefaultValue List<String> groups,
        @DefaultValue("false") boolean allowPathRouting) {
    public EditorSettings {
        require(groups.stream().noneMatch(String::isBlank), "broker.editor.groups must not hold an empty name");
    }

    public boolean namesAnyone() {
        return !users.isEmpty() || !groups.isEmpty();
    }

    public boolean isOn(Routing routing) {
        return namesAnyone() && (routing == Routing.HOST || allowPathRouting);
    }
}
