"""Asks TF Serving over REST, with the standard library alone.

python rest_client.py premise="A man plays a guitar." hypothesis="Someone is making music."
python rest_client.py --signature encode text="A man plays a guitar."
"""

import argparse
import json
import sys
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen


def predict(server: str, model: str, signature: str, inputs: dict[str, list[str]]) -> Any:
    """Each output by name, with a row for each text. A lone output comes without its name."""
    request = Request(
        f"http://{server}/v1/models/{model}:predict",
        json.dumps({"signature_name": signature, "inputs": inputs}).encode(),
        {"Content-Type": "application/json"},
    )
    with urlopen(request, timeout=60) as response:
        return json.load(response)["outputs"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Ask TF Serving over REST.")
    parser.add_argument("inputs", metavar="NAME=TEXT", nargs="+", help="repeat for more rows")
    parser.add_argument("--server", default="localhost:8501")
    parser.add_argument("--model", default="nli")
    parser.add_argument("--signature", default="serving_default")
    arguments = parser.parse_args()
    inputs: dict[str, list[str]] = {}
    for name, _, text in (each.partition("=") for each in arguments.inputs):
        inputs.setdefault(name, []).append(text)
    try:
        print(json.dumps(predict(arguments.server, arguments.model, arguments.signature, inputs)))
    except HTTPError as error:
        sys.exit(f"The server refused: {error.read().decode()}")
    except URLError as error:
        sys.exit(f"No answer from {arguments.server}: {error.reason}")


if __name__ == "__main__":
    main()
