package dev.podbroker.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podbroker.local.BuiltInFolder;
import dev.podbroker.settings.LocalFolders;
import dev.podbroker.settings.SettingsException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.web.util.UriUtils;

/** The ready-made apps, which the build puts into the jar. */
public final class BuiltInApps {
    private static final String ROOT = "built-in-apps/";

    private BuiltInApps() {}

    /** The folder that {@code apps} means: itself, unless it is {@link LocalFolders#BUILT_IN}. */
    public static Path resolve(Path apps, Path data) {
        return apps.equals(LocalFolders.BUILT_IN) ? BuiltInFolder.unpack(files(), data) : apps;
    }

    private static SortedMap<String, byte[]> files() {
        SortedMap<String, byte[]> files = new TreeMap<>();
        try {
            for (Resource file : new PathMatchingResourcePatternResolver(BuiltInApps.class.getClassLoader())
                    .getResources("classpath*:" + ROOT + "**")) {
                if (file.isReadable()) {
                    String url = file.getURL().toString();
                    String path = UriUtils.decode(url.substring(url.lastIndexOf(ROOT) + ROOT.length()), UTF_8);
                    files.put(path, file.getContentAsByteArray());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (files.isEmpty()) {
            throw new SettingsException("This build has no built-in apps. Name a folder of apps with --apps.");
        }
        return files;
    }
}
