package dev.podbroker.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import java.util.List;
import java.util.Optional;

/** The few replies that the front door writes itself. Each ends its connection. */
final class Replies {
    private Replies() {}

    static Decision.Answer toMalformed(Throwable cause) {
        if (cause instanceof TooLongHttpLineException) {
            return new Decision.Answer(HttpResponseStatus.REQUEST_URI_TOO_LONG, "The request line exceeds 16 KiB.");
        }
        return cause instanceof TooLongHttpHeaderException
                ? new Decision.Answer(HttpResponseStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "The headers exceed 64 KiB.")
                : new Decision.Answer(HttpResponseStatus.BAD_REQUEST, "The request is not valid HTTP.");
    }

    /** Refuses a request whose end the app might see elsewhere than we do, which would let a second one hide in it. */
    static Optional<Decision> toUnclearFraming(HttpRequest request) {
        List<String> codings = request.headers().getAll(HttpHeaderNames.TRANSFER_ENCODING);
        boolean clear = codings.isEmpty()
                || (codings.size() == 1
                        && codings.get(0).equalsIgnoreCase("chunked")
                        && request.protocolVersion().equals(HttpVersion.HTTP_1_1)
                        && !HttpUtil.isContentLengthSet(request));
        return clear && !request.method().equals(HttpMethod.CONNECT)
                ? Optional.empty()
                : Optional.of(new Decision.Answer(
                        HttpResponseStatus.BAD_REQUEST,
                        "A request is framed by Content-Length or by chunks, and nothing else."));
    }

    static FullHttpResponse render(Decision.Answer answer) {
        FullHttpResponse response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, answer.status(), Unpooled.copiedBuffer(answer.text() + "\n", UTF_8));
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, "text/plain; charset=utf-8")
                .set(HttpHeaderNames.CONTENT_LENGTH, response.content().readableBytes())
                .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
        if (answer.status().equals(HttpResponseStatus.SERVICE_UNAVAILABLE)) {
            response.headers().set(HttpHeaderNames.RETRY_AFTER, 1);
        }
        return response;
    }
}
