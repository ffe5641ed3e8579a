package dev.podbroker.banner;

import dev.podbroker.channel.Channel;
import dev.podbroker.channel.Handler;
import dev.podbroker.channel.Operation;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a gateway has the controller store the banner: both ends. */
public record BannerCalls(Channel channel) {
    private static final Operation<Publish, Boolean> PUBLISH =
            new Operation<>("banner.publish", Publish.class, Boolean.class);

    /** No fields remove it. */
    record Publish(Map<String, String> fields) {}

    public static Handler<?, ?> publishing(Billboard billboard) {
        return PUBLISH.handledBy(call -> {
            billboard.put(Banner.read(call.fields()).orElse(null));
            return true;
        });
    }

    /** Null removes it. Blocks. */
    public void publish(@Nullable Banner banner) {
        channel.call(PUBLISH, new Publish(banner == null ? Map.of() : banner.stored()))
                .block();
    }
}
