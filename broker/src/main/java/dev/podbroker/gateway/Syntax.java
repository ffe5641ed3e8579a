package dev.podbroker.gateway;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a message must be like to be passed on. If two hops saw its end in different places, another could hide in it. */
final class Syntax {
    static final int LONGEST_LINE = 16 * 1024;
    static final int LARGEST_HEADERS = 64 * 1024;

    private Syntax() {}

    /** Null if the request is sound. */
    static Decision.@Nullable Answer objectionTo(HttpRequest request) {
        Throwable fault = request.decoderResult().cause();
        if (fault instanceof TooLongHttpLineException) {
            return new Decision.Answer(HttpResponseStatus.REQUEST_URI_TOO_LONG, "The request line exceeds 16 KiB.");
        }
        if (fault instanceof TooLongHttpHeaderException) {
            return new Decision.Answer(
                    HttpResponseStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "The headers exceed 64 KiB.");
        }
        if (fault != null || hasControls(request.uri())) {
            return new Decision.Answer(HttpResponseStatus.BAD_REQUEST, "The request is not valid HTTP.");
        }
        if (request.method().equals(HttpMethod.CONNECT)) {
            return new Decision.Answer(HttpResponseStatus.NOT_IMPLEMENTED, "CONNECT is not served here.");
        }
        // For a draft of WebSocket, Netty reads eight bytes of body that no header announces.
        if (!hasClearEnd(request) || request.headers().contains(HttpHeaderNames.SEC_WEBSOCKET_KEY1)) {
            return new Decision.Answer(
                    HttpResponseStatus.BAD_REQUEST,
                    "A request is framed by Content-Length or by chunks, and nothing else.");
        }
        return null;
    }

    static boolean hasClearEnd(HttpMessage message) {
        if (!message.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)) {
            return true;
        }
        List<String> codings = message.headers().getAll(HttpHeaderNames.TRANSFER_ENCODING);
        return codings.size() == 1
                && HttpHeaderValues.CHUNKED.contentEqualsIgnoreCase(codings.get(0))
                && message.protocolVersion().equals(HttpVersion.HTTP_1_1)
                && !HttpUtil.isContentLengthSet(message);
    }

    private static boolean hasControls(String target) {
        for (int i = 0; i < target.length(); i++) {
            if (target.charAt(i) < ' ' || target.charAt(i) == 0x7F) {
                return true;
            }
        }
        return false;
    }
}
