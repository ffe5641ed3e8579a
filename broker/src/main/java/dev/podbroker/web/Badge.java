package dev.podbroker.web;

import dev.podbroker.catalog.App;
import org.jspecify.annotations.Nullable;

/**
 * How pages show an app: by its title, and its icon or else its initial.
 *
 * @param hue which of the style sheet's colours stands behind the initial
 */
record Badge(String title, @Nullable String icon, String initial, int hue) {
    private static final int HUES = 8;

    /** A session may outlive its app, and then has only the name to go by. */
    static Badge of(String name, @Nullable App app) {
        String title = app == null ? name : app.displayName();
        int initial = title.codePoints()
                .filter(Character::isLetterOrDigit)
                .findFirst()
                .orElse('?');
        return new Badge(
                title,
                app == null ? null : app.icon().orElse(null),
                Character.toString(Character.toUpperCase(initial)),
                Math.floorMod(name.hashCode(), HUES));
    }
}
