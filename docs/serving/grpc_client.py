"""Asks TF Serving over gRPC. Needs `pip install tensorflow-serving-api`.

python grpc_client.py premise="A man plays a guitar." hypothesis="Someone is making music."
python grpc_client.py --signature encode text="A man plays a guitar."
"""

import argparse
import json
import sys
from typing import Any

import grpc
import tensorflow as tf
from tensorflow_serving.apis.predict_pb2 import PredictRequest
from tensorflow_serving.apis.prediction_service_pb2_grpc import PredictionServiceStub


def predict(server: str, model: str, signature: str, inputs: dict[str, list[str]]) -> Any:
    """Each output by name, with a row for each text. Texts come as bytes."""
    request = PredictRequest(
        model_spec={"name": model, "signature_name": signature},
        inputs={name: tf.make_tensor_proto(texts, tf.string) for name, texts in inputs.items()},
    )
    with grpc.insecure_channel(server) as channel:
        response = PredictionServiceStub(channel).Predict(request, timeout=60)
    return {name: tf.make_ndarray(tensor).tolist() for name, tensor in response.outputs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description="Ask TF Serving over gRPC.")
    parser.add_argument("inputs", metavar="NAME=TEXT", nargs="+", help="repeat for more rows")
    parser.add_argument("--server", default="localhost:8500")
    parser.add_argument("--model", default="nli")
    parser.add_argument("--signature", default="serving_default")
    arguments = parser.parse_args()
    inputs: dict[str, list[str]] = {}
    for name, _, text in (each.partition("=") for each in arguments.inputs):
        inputs.setdefault(name, []).append(text)
    try:
        outputs = predict(arguments.server, arguments.model, arguments.signature, inputs)
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")
    print(json.dumps(outputs, default=bytes.decode))


if __name__ == "__main__":
    main()
