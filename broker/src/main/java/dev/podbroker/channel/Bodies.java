package dev.podbroker.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;

/** Reads a body whole, up to a limit. */
final class Bodies {
    private Bodies() {}

    static Mono<String> text(ByteBufFlux body, int mostBytes) {
        return body.asByteArray()
                .collect(ByteArrayOutputStream::new, (all, part) -> {
                    if (all.size() + part.length > mostBytes) {
                        throw new IllegalArgumentException("the body is larger than " + mostBytes + " bytes");
                    }
                    all.writeBytes(part);
                })
                .map(all -> all.toString(UTF_8));
    }
}
