"""Makes `response.text` safe for every spider and middleware."""

from scrapy import Request
from scrapy.http import Response, TextResponse

from crawlsuite.extract.decoding import decodable


class Decodable:
    """Sees a response once it is decompressed, and before anything asks for its encoding."""

    def process_response(self, request: Request, response: Response) -> Response:
        if not isinstance(response, TextResponse):
            return response
        if (body := decodable(response.body)) is response.body:
            return response
        # `replace` would ask the old response for its encoding.
        kept = {name: getattr(response, name) for name in Response.attributes}
        return type(response)(**kept | {"body": body})
