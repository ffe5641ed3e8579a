package dev.podbroker.selkies.template;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.StringTokenizer;

/** Sprig's functions for paths with slashes. They look at the text alone, never at a file. */
final class PathFunctions {
    private PathFunctions() {}

    static void addTo(Functions functions) {
        functions.add("base", 1, args -> base(args.string(0)));
        functions.add(
                "dir",
                1,
                args -> clean(args.string(0).substring(0, args.string(0).lastIndexOf('/') + 1)));
        functions.add("ext", 1, args -> extension(args.string(0)));
        functions.add("clean", 1, args -> clean(args.string(0)));
        functions.add("isAbs", 1, args -> args.string(0).startsWith("/"));
    }

    private static String base(String path) {
        int end = path.length();
        while (end > 0 && path.charAt(end - 1) == '/') {
            end--;
        }
        if (end == 0) {
            return path.isEmpty() ? "." : "/";
        }
        return path.substring(path.lastIndexOf('/', end - 1) + 1, end);
    }

    private static String extension(String path) {
        int dot = path.lastIndexOf('.');
        return dot > path.lastIndexOf('/') ? path.substring(dot) : "";
    }

    private static String clean(String path) {
        boolean rooted = path.startsWith("/");
        Deque<String> kept = new ArrayDeque<>();
        for (StringTokenizer parts = new StringTokenizer(path, "/"); parts.hasMoreTokens(); ) {
            String part = parts.nextToken();
            if (part.equals("..") && !kept.isEmpty() && !kept.getLast().equals("..")) {
                kept.removeLast();
            } else if (!part.equals(".") && !(rooted && part.equals(".."))) {
                kept.add(part);
                Budget.checkList(kept.size());
            }
        }
        return rooted ? "/" + String.join("/", kept) : kept.isEmpty() ? "." : String.join("/", kept);
    }
}
