package dev.podbroker.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Links to other hosts are not followed. */
class LinksTest {
    private record Reference(Page page, Node node, URI address) {
        Path target() {
            return address.getPath().isEmpty()
                    ? page.file()
                    : page.file().resolveSibling(address.getPath()).normalize();
        }

        Optional<String> fault() {
            String place = page.placeOf(node) + ": " + address;
            if (!Files.exists(target())) {
                return Optional.of(place + " leads to no file");
            }
            if (address.getFragment() == null || !target().toString().endsWith(".md")) {
                return Optional.empty();
            }
            Set<String> anchors = Page.read(target()).anchors();
            return anchors.contains(address.getFragment())
                    ? Optional.empty()
                    : Optional.of(place + " leads to no heading; there are " + anchors);
        }
    }

    @Test
    void everyLinkAnchorAndImageResolves() throws IOException {
        assertThat(Page.all().stream().flatMap(LinksTest::faults).toList()).isEmpty();
    }

    @Test
    void everyPageAndPictureIsLinkedFromAnotherPage() throws IOException {
        Set<Path> linked = Page.all().stream()
                .flatMap(LinksTest::references)
                .filter(reference -> !reference.target().equals(reference.page().file()))
                .map(Reference::target)
                .collect(Collectors.toSet());

        try (Stream<Path> files = Files.walk(Page.ROOT.resolve("docs"))) {
            assertThat(files.filter(file -> file.toString().matches(".*\\.(md|png)") && !linked.contains(file))
                            .toList())
                    .as("Nothing leads to these. Link them from the README or a page, or delete them")
                    .isEmpty();
        }
    }

    @Test
    void brokenOnesAreFound(@TempDir Path folder) throws IOException {
        Page page = Page.read(Files.writeString(folder.resolve("a.md"), """
                # The pod's `own` word
                [sound](#the-pods-own-word), [sound](a.md), `[code](gone.md)`
                [page](gone.md)
                ![picture](gone.png)
                | [heading](a.md#gone) |
                """));

        List<String> faults = faults(page).toList();

        assertThat(faults).hasSize(3);
        assertThat(String.join("\n", faults)).contains("a.md:3: gone.md", "a.md:4: gone.png", "a.md:5: a.md#gone");
    }

    private static Stream<String> faults(Page page) {
        return references(page).flatMap(reference -> reference.fault().stream());
    }

    private static Stream<Reference> references(Page page) {
        return Stream.concat(
                        page.every(Link.class)
                                .map(link -> new Reference(page, link, URI.create(link.getDestination()))),
                        page.every(Image.class)
                                .map(image -> new Reference(page, image, URI.create(image.getDestination()))))
                .filter(reference -> !reference.address().isAbsolute());
    }
}
