package dev.podbroker.logs;

import dev.podbroker.catalog.AppRules;
import dev.podbroker.channel.Channel;
import dev.podbroker.channel.Handler;
import dev.podbroker.channel.Operation;
import dev.podbroker.store.Revision;
import dev.podbroker.store.Store;
import java.util.List;
import reactor.core.publisher.Mono;

/** Reads an app's revisions for a gateway, which has no right to them. */
public final class AppHistory {
    record Request(String app) {}

    record Reply(List<Revision> items) {}

    private static final Operation<Request, Reply> REVISIONS =
            new Operation<>("app.revisions", Request.class, Reply.class);

    private final Channel channel;

    public AppHistory(Channel channel) {
        this.channel = channel;
    }

    public static Handler<?, ?> handler(Store store) {
        return REVISIONS.handledBy(request ->
                new Reply(AppRules.isName(request.app()) ? store.revisions().of(request.app()) : List.of()));
    }

    /** By number, lowest first. Does not block. */
    public Mono<List<Revision>> of(String app) {
        return channel.call(REVISIONS, new Request(app)).map(Reply::items);
    }
}
